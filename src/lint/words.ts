export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Words that carry no meaning of their own in a description. */
export const FILLER = wordSet(`
  a an the of for to this that its it is are be given specified provided specific supplied
  tool function parameter param argument arg field value
`);

const ENGLISH = wordSet(`
  the of for to and with from by on or is are be this that it its all when if not into about your their new
  get gets list lists create creates delete deletes update updates search searches find fetch retrieve return returns
  add remove set send run read write check show use start stop make open close
  sends runs reads writes adds removes retrieves fetches book cancel convert calculate compute generate download
  move copy submit save apply merge look put given
`);

/** Common words of other languages in the Latin script, none of which is an everyday English word. */
const NOT_ENGLISH = wordSet(`
  el la los las del una un para por con que y es le les des du une et est pour dans avec au aux sur de
  der die das und ein eine einen einer den dem mit von zu ist im auf il di che della gli uma dos da em
  het een van voor och att av yang dan untuk dari ve bir nie na dla
`);

/** The lower-case words of a name or a text: `getUserID` and `get_user_id` give the same three. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  const lower = spaced.replace(/['’]s\b/g, "").toLowerCase();
  return lower.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Enough stemming for "lists" to meet "list", and "queries" to meet "query". */
export function stem(word: string): string {
  return word.length < 3 || !word.endsWith("s")
    ? word
    : word.replace(/ies$/, "y").replace(/(?<=ch|sh|ss|x)es$|(?<!s)s$/, "");
}

function foreignSigns(words: readonly string[]): number {
  return words.filter((word) => NOT_ENGLISH.has(word) || /[^a-z0-9]/.test(word)).length;
}

/** Whether the text is clearly English. Rules that look for a missing phrase would misfire on any other language. */
export function isEnglish(text: string): boolean {
  const words = wordsOf(text);
  return words.filter((word) => ENGLISH.has(word)).length > 2 * foreignSigns(words);
}

/** Whether the text is not clearly another language, which is enough for rules that report a phrase they found. */
export function mayBeEnglish(text: string): boolean {
  const words = wordsOf(text);
  return words.filter((word) => ENGLISH.has(word)).length >= foreignSigns(words);
}
