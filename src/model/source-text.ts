// A module that runs beside its sources has no compiler, so `gen` and the runtime both reduce a file to these with
// regular expressions. Neither changes with layout, or with an edit to a function's body.

/** What a module keeps of one source file. */
export interface SourceOutline {
  /** From `guardsIn`. */
  guards?: string[];
  /** From `wordsIn`, for each function whose parameters' order its text at run time may not show. */
  heads?: string[];
}

const COMMENT_OR_WORD = /\/\*[\s\S]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|([\p{ID_Continue}$]+)/gu;

/** The names and keywords of some code, each followed by a space. */
export function wordsIn(code: string): string {
  let words = "";
  for (const [, word] of code.matchAll(COMMENT_OR_WORD)) if (word && word !== "async") words += `${word} `;
  return words;
}

const GUARD = /(?<!`)@(?:confirm|scope)(?![\w/-])(?:(?!\*\/)[^@])*/g;
/** A JSDoc comment, and the start of what it describes, past any decorators. */
const DOCUMENTED = /\/\*\*([\s\S]*?)\*\/(?=(?:\s*@[\w.]+(?:\(.*\))?)*([^({=;:<]{0,200}))/g;

/** Each `@confirm` and `@scope` of a file, with the name that it stands above. */
export function guardsIn(text: string): string[] {
  if (!/@confirm|@scope/.test(text)) return [];
  return [...text.matchAll(DOCUMENTED)].flatMap(([, comment = "", declaration = ""]) => {
    const name = wordsIn(declaration).trim().split(" ").at(-1);
    return (comment.match(GUARD) ?? []).map((tag) => `${name} ${tag.replace(/(?:^\s*\*|\s)+/gm, " ").trim()}`);
  });
}
