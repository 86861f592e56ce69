import { indexOf } from "../load/module-index.js";
import { ts } from "../typescript.js";
import { COUNT_LIMITS, NUMBER_LIMITS } from "./tag-names.js";

/** What follows `@schema` where it may be the tag: one name, and then the end of the line or another tag. */
const NAME_ALONE =
  /^[ \t]+([\p{ID_Start}_$][\p{ID_Continue}$]*(?:\.[\p{ID_Continue}$]+)*)(?=[ \t]*(?:$|\*\/)|[ \t]+@)/mu;

export function schemaNameAfter(rest: string): string | undefined {
  const found = NAME_ALONE.exec(rest);
  return found?.index === 0 ? found[1] : undefined;
}

/** The name in a tag that is written in some other way, such as `@schema {Order}` or `@schema Order.partial()`. */
export function firstNameIn(rest: string): string | undefined {
  return /^[ \t]+(?:\{(?:@link )?|`)?([\p{ID_Start}_$][\p{ID_Continue}$]*)/u.exec(rest)?.[1];
}

/** Other tools have a `@schema` too, and so has prose. It is ours only before a value that the file declares or imports. */
export function namesValueIn(file: ts.SourceFile, name: string): boolean {
  const declarations = indexOf(file).locals.get(name.split(".", 1)[0] ?? "") ?? [];
  return declarations.some((node) => !ts.isInterfaceDeclaration(node) && !ts.isTypeAliasDeclaration(node));
}

const LIMITS: readonly string[] = [...NUMBER_LIMITS, ...COUNT_LIMITS];
const NAMING_TAG = new RegExp(`@(?:schema|${LIMITS.join("|")})(?=(.*))`, "g");

export const namesLimit = (tag: string, text: string): boolean =>
  LIMITS.includes(tag) && schemaNameAfter(` ${text}`) === text;

/** Every name that a `@schema` tag or a limit in the file may give. */
export function schemaNamesIn({ text }: ts.SourceFile): string[] {
  return [...text.matchAll(NAMING_TAG)].flatMap(([, rest = ""]) => schemaNameAfter(rest) ?? []);
}
