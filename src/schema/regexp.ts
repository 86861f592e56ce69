export const REGEXP_TOKEN =
  /\\(?:[pPu]\{[^}]*\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|k<[^>]*>|.)|\(\?<[^=!>]*>|./gsu;
/** An escape such as `\_`, which the `u` flag forbids. */
const NEEDLESS_ESCAPE = /^\\[^\da-zA-Z^$\\.*+?()[\]{}|/-]$/u;
/** Back references and letters outside ASCII, whose other case cannot simply be listed. */
const HAS_HIDDEN_CASE = /^\\[1-9kpPux]|\P{ASCII}/u;
const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"];

/** Adds the letters that a class matches only when case is ignored: `[a-f]` gives `[a-fA-F]`. */
function withBothCases(characterClass: string): string {
  const opening = characterClass.startsWith("[^") ? "[^" : "[";
  const members = characterClass.slice(opening.length, -1);
  const [exact, loose] = ["", "i"].map((flags) => new RegExp(`[${members}]`, flags));
  const added = LETTERS.filter((letter) => loose?.test(letter) && !exact?.test(letter)).join("");
  const alphabet = LETTERS.join("");
  const ranges = added.replace(/[a-z]{3,}|[A-Z]{3,}/g, (run) =>
    alphabet.includes(run) ? `${run[0]}-${run.at(-1)}` : run,
  );
  // A hyphen at the end of the class would start a range with what is added.
  return `${opening}${members.replace(/(?<!\\)-$/, ranges && "\\-")}${ranges}]`;
}

/** A JSON Schema pattern, which has no flags but `u`, that matches what the expression does. Undefined if none is known. */
export function patternOfRegExp(source: string, flags: string): string | undefined {
  if (/[^dgisu]/.test(flags)) return undefined;
  const ignoresCase = flags.includes("i");
  let pattern = "";
  let characterClass: string | undefined;
  try {
    for (const [written] of source.matchAll(REGEXP_TOKEN)) {
      if (ignoresCase && HAS_HIDDEN_CASE.test(written)) return undefined;
      // Without the `u` flag, `\p{L}` is the text `p{L}`.
      if (!flags.includes("u") && /^\\[pPu]\{/.test(written)) return undefined;
      const isNeedless = NEEDLESS_ESCAPE.test(written) || (written === "\\-" && characterClass === undefined);
      const token = isNeedless ? written.slice(1) : written;
      if (characterClass !== undefined) {
        // In `[\w-.]` the hyphen is itself, which the `u` flag wants escaped.
        characterClass += token === "-" && /\\[dswDSW]$/.test(characterClass) ? "\\-" : token;
        if (token !== "]") continue;
        pattern += ignoresCase ? withBothCases(characterClass) : characterClass;
        characterClass = undefined;
      } else if (token === "[") characterClass = token;
      else if (token === "." && flags.includes("s")) pattern += "[\\s\\S]";
      else pattern += ignoresCase && LETTERS.includes(token) ? withBothCases(`[${token}]`) : token;
    }
    return characterClass === undefined && new RegExp(pattern, "u") ? pattern : undefined;
  } catch {
    return undefined;
  }
}
