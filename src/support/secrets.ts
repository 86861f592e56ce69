/** A shorter key is a stand-in such as "ollama", which may be a word of the text too. */
const SHORTEST_SECRET = 8;

/** Whether a header or a query parameter of this name holds a credential. */
export const isSecretName = (name: string): boolean =>
  /(?:^|[-_.]|api|access)(?:auth|authorization|key|token|secret|cookie|pass|password|sig|signature|credentials?|jwt)(?:$|[-_.])|^code$/i.test(
    name,
  );

/** Matches a value also where a URL or JSON, even JSON inside JSON, has escaped its punctuation. */
function patternOf(secret: string): RegExp {
  const escapes = (mark: string): string => {
    const hex = mark.charCodeAt(0).toString(16).padStart(2, "0");
    return String.raw`(?:\\{0,7}\x${hex}|\\{1,4}u00${hex}|%${hex})`;
  };
  return new RegExp(secret.replace(/[^a-z\d\x80-\uffff]/gi, escapes), "gi");
}

/** Gives a function that replaces each value, and the token after a scheme such as `Bearer`, where a server repeats it. */
export function redactor(
  values: readonly (string | undefined)[],
  replacement: string,
  shortest = SHORTEST_SECRET,
): (text: string) => string {
  const patterns = values
    .flatMap((value = "") => [value, value.replace(/^\S+ +/, "")])
    .filter(({ length }) => length >= shortest)
    .map(patternOf);
  return (text) => patterns.reduce((rest, pattern) => rest.replaceAll(pattern, replacement), text);
}
