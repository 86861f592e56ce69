import { keyName } from "../types/symbols.js";
import { ts } from "../typescript.js";
import { globalPathOf, isModuleBlock, scopeOf, statementsOf } from "./declarations.js";

/** The scope in which a declaration merges with those of other files. Undefined if it merges with none. */
function mergingScopeOf(node: ts.Node): string | undefined {
  const block = scopeOf(node);
  if (ts.isSourceFile(block)) return ts.isExternalModule(block) ? undefined : "";
  const module = ts.findAncestor(block, isModuleBlock);
  // An augmentation always comes after its module, but two of them may name it differently.
  const ofModule = module && (ts.isExternalModule(node.getSourceFile()) ? "<added>" : `<${module.name.text}>`);
  return globalPathOf(block)?.join(".") ?? ofModule;
}

/** A key for each function, method or call signature that the declaration adds to its scope. */
function overloadsOf(node: ts.Node): string[] {
  if (ts.isModuleDeclaration(node)) return statementsOf(node).flatMap(overloadsOf);
  const isFunction = ts.isFunctionDeclaration(node);
  const scope = isFunction || ts.isInterfaceDeclaration(node) ? mergingScopeOf(node) : undefined;
  if (scope === undefined) return [];
  const owner = `${scope} ${keyName(node as ts.NamedDeclaration)}`;
  if (isFunction) return [owner];
  const signatures = (node as ts.InterfaceDeclaration).members.filter(ts.isFunctionLike);
  return signatures.map((member) => `${owner} ${keyName(member) ?? member.name?.getText() ?? member.kind}`);
}

/** Which overload wins goes by the order of the files that declare them, and only the whole program has that order. */
export function hasOverloadsInSeveralFiles(declarations: Iterable<ts.Node>): boolean {
  const fileOf = new Map<string, ts.SourceFile>();
  for (const node of declarations) {
    for (const key of overloadsOf(node)) {
      const file = node.getSourceFile();
      if ((fileOf.get(key) ?? file) !== file) return true;
      fileOf.set(key, file);
    }
  }
  return false;
}
