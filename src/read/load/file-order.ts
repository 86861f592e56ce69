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
  const namespaces: string[] = [];
  for (let at = block; ts.isModuleDeclaration(at) && at !== module; at = scopeOf(at)) namespaces.unshift(at.name.text);
  return globalPathOf(block)?.join(".") ?? (ofModule && [ofModule, ...namespaces].join("."));
}

/** The functions, members and bases that a declaration adds to its scope, keyed by owner and name: parts with one key merge. */
function mergingPartsOf(node: ts.Node): [key: string, part: ts.Node][] {
  if (ts.isModuleDeclaration(node)) return statementsOf(node).flatMap(mergingPartsOf);
  const isFunction = ts.isFunctionDeclaration(node);
  const scope = isFunction || ts.isInterfaceDeclaration(node) ? mergingScopeOf(node) : undefined;
  if (scope === undefined) return [];
  const owner = `${scope} ${keyName(node as ts.NamedDeclaration)}`;
  if (isFunction) return [[owner, node]];
  const { members, heritageClauses = [] } = node as ts.InterfaceDeclaration;
  return [...members, ...heritageClauses].map((part) => {
    const member = part as ts.TypeElement;
    return [`${owner} ${keyName(member) ?? member.name?.getText() ?? `<${part.kind}>`}`, part];
  });
}

function packageOf(node: ts.Node): string | undefined {
  return /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(node.getSourceFile().fileName)?.[0];
}

/** A repeated property is the same either way, and a package does not give its own interface bases that disagree. */
function mayDisagree(a: ts.Node, b: ts.Node): boolean {
  if (ts.isPropertySignature(a) && ts.isPropertySignature(b)) return a.type?.getText() !== b.type?.getText();
  return !ts.isHeritageClause(a) || packageOf(a) === undefined || packageOf(a) !== packageOf(b);
}

/** Finds an overload, base or property type that competes with another file's, so that the order of files decides. */
export function orderDependentAmong(declarations: Iterable<ts.Node>): ts.Node | undefined {
  const firsts = new Map<string, ts.Node>();
  for (const node of declarations) {
    for (const [key, part] of mergingPartsOf(node)) {
      const first = firsts.get(key) ?? part;
      if (first.getSourceFile() !== part.getSourceFile() && mayDisagree(first, part)) return part;
      firsts.set(key, first);
    }
  }
  return undefined;
}
