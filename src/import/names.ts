/** The words that cannot name a function in a module, and the types that the written code uses or must not hide. */
const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield undefined require exports module then globalThis
  Int Record Partial Required Readonly Pick Omit Parameters Array Boolean Date Error Function Map Number Object Promise Set
  String Symbol URL`.split(/\s+/),
);

/** `GetIssue` for `get_issue`. Only letters that every version of TypeScript takes in a name are kept. */
export function pascalCase(text: string): string {
  const words = text.match(/[A-Za-z\dÀ-ÖØ-öø-ſА-я\u3041-\u3096\u30a1-\u30fa\u4e00-\u9fa5\uac00-\ud7a3]+/g) ?? [];
  return words.map((word) => word.replace(/^[a-z]/, (first) => first.toUpperCase())).join("");
}

/** The name for one element of a list that is named `name`. */
export function singular(name: string): string {
  if (/[^aeiou]ies$/.test(name)) return `${name.slice(0, -3)}y`;
  if (/(?:ss|x|ch|sh)es$/.test(name)) return name.slice(0, -2);
  return /..[^siu]s$/.test(name) ? name.slice(0, -1) : `${name}Item`;
}

/** The names of one file. */
export class Names {
  private readonly taken = new Set(RESERVED);
  private readonly counts = new Map<string, number>();

  /** The first of the choices that is free, or else the last with a number. */
  take(...choices: string[]): string {
    const last = (choices.at(-1) ?? "").replace(/^(?=\d|$)/, "Value");
    let name = choices.find((choice) => /^\D/.test(choice) && !this.taken.has(choice));
    while (name === undefined || this.taken.has(name)) {
      this.counts.set(last, (this.counts.get(last) ?? 1) + 1);
      name = `${last}${this.counts.get(last)}`;
    }
    this.taken.add(name);
    return name;
  }
}
