import { unwrapExpression } from "../tools/export-path.js";
import type { Services } from "../types/context.js";
import { declarationsOf, heritageOf, importOf, keyName, symbolAt } from "../types/symbols.js";
import { ts } from "../typescript.js";
import { librariesImportedBy } from "./built.js";

const LIBRARY =
  /(?:^|\/node_modules\/)(?:@nestjs\/(?=class-))?(class-validator|class-transformer|@nestjs\/(?:swagger|common))(?:\/|$)/;

/** These ask for nothing that the field's type does not. */
export const IMPLIED = new Set(["IsOptional", "ValidateNested", "ValidatePromise", "Allow", "Type", "Exclude"]);

/** One use of a library's decorator, whatever name or wrapper it is written under. */
export interface LibraryDecorator {
  library: string;
  /** The library's own name for it. Empty for a user's decorator that is built on the library. */
  name: string;
  args: readonly ts.Expression[];
  /** Where it is written on the field or the class. */
  node: ts.Decorator;
}

type Resolved = Omit<LibraryDecorator, "node">;

export function decoratorsOf(node: ts.Node): ts.Decorator[] {
  return (node as { modifiers?: readonly ts.ModifierLike[] }).modifiers?.filter(ts.isDecorator) ?? [];
}

export function calleeOf(expression: ts.Expression): ts.Expression {
  return ts.isCallExpression(expression) ? expression.expression : expression;
}

export const decoratorName = ({ expression }: ts.Decorator): string => `@${calleeOf(expression).getText()}`;

/** The library and the export that a name stands for. The import decides too, since the package may not be installed. */
function libraryExport(checker: ts.TypeChecker, name: ts.Expression): Pick<Resolved, "library" | "name"> | undefined {
  const symbol = symbolAt(checker, name);
  const imported = importOf(checker, name);
  const declaredIn = LIBRARY.exec(symbol?.declarations?.[0]?.getSourceFile().fileName ?? "")?.[1];
  const library = declaredIn ?? LIBRARY.exec(imported?.from.text ?? "")?.[1];
  const member = ts.isPropertyAccessExpression(name) ? name.name.text : undefined;
  return library === undefined ? undefined : { library, name: symbol?.name ?? member ?? imported?.name ?? "" };
}

/** What a name stands for. A function's body is not always loaded, so a name in it may need the whole program. */
function definitionOf({ checker, requestWiderLoad }: Services, name: ts.Node): ts.Declaration | undefined {
  const declarations = declarationsOf(symbolAt(checker, name));
  const from = declarations.length === 0 ? importOf(checker, name)?.from : undefined;
  if (from) requestWiderLoad(from);
  return declarations.find((node) => (node as ts.FunctionDeclaration).body) ?? declarations[0];
}

/** The expression that a constant holds, or that a function of one statement returns. */
function aliasedBy(declaration: ts.Node): ts.Expression | undefined {
  const { initializer } = declaration as ts.VariableDeclaration;
  const value = initializer ? unwrapExpression(initializer) : declaration;
  if (!ts.isFunctionLike(value)) return initializer && (value as ts.Expression);
  const { body } = value as ts.FunctionLikeDeclaration;
  if (!body || !ts.isBlock(body)) return body;
  const [only, ...others] = body.statements;
  return only && others.length === 0 && ts.isReturnStatement(only) ? only.expression : undefined;
}

/** The libraries that a user's decorator calls on, itself or through other functions. */
function librariesUsedBy(services: Services, start: ts.Node): Pick<Resolved, "library" | "name">[] {
  const libraries = new Map<string, string>();
  const pending = new Set([start]);
  for (const node of pending) {
    const file = node.getSourceFile();
    if (file.isDeclarationFile) {
      for (const library of librariesImportedBy(services, file)) libraries.set(library, "");
      continue;
    }
    const isName = ts.isIdentifier(node) && node !== (node.parent as ts.NamedDeclaration).name;
    const { library, name } = (isName && libraryExport(services.checker, node)) || {};
    // A function that calls this one gives a decorator of the same kind.
    if (library) libraries.set(library, name === "createParamDecorator" ? name : (libraries.get(library) ?? ""));
    else if (isName && ts.isCallExpression(node.parent) && node.parent.expression === node)
      pending.add(definitionOf(services, node) ?? node);
    node.forEachChild((child) => void pending.add(child));
  }
  return [...libraries].map(([library, name]) => ({ library, name }));
}

function resolveUse(services: Services, written: ts.Expression, around: ts.Node[] = []): Resolved[] {
  const expression = unwrapExpression(written);
  const callee = calleeOf(expression);
  if (around.includes(written) || !(ts.isIdentifier(callee) || ts.isPropertyAccessExpression(callee))) return [];
  const args = ts.isCallExpression(expression) ? expression.arguments : [];
  const known = libraryExport(services.checker, callee);
  if (known?.name === "applyDecorators" && !args.some(ts.isSpreadElement))
    return args.flatMap((part) => resolveUse(services, part, [...around, written]));
  if (known) return [{ ...known, args }];
  const declaration = definitionOf(services, callee);
  if (!declaration) return [];
  const aliased = aliasedBy(declaration);
  const inner = aliased ? resolveUse(services, aliased, [...around, written]) : [];
  const passedOn = (argument: ts.Expression): ts.Expression => {
    const parameter = ts.isIdentifier(argument) && symbolAt(services.checker, argument)?.valueDeclaration;
    const isOwn = parameter && ts.findAncestor(parameter, (outer) => outer === declaration);
    if (!isOwn || !ts.isParameter(parameter) || parameter.dotDotDotToken) return argument;
    return args[parameter.parent.parameters.indexOf(parameter)] ?? parameter.initializer ?? argument;
  };
  // `const Longest = MaxLength` and `(n) => MaxLength(n)` take their arguments where they are used.
  if (aliased && inner.length > 0)
    return inner.map((use) => ({ ...use, args: ts.isCallExpression(aliased) ? use.args.map(passedOn) : args }));
  return librariesUsedBy(services, declaration).map((use) => ({ ...use, args }));
}

/** The decorators of class-validator, class-transformer and NestJS on a declaration. */
export function libraryDecorators(services: Services, declaration: ts.Node): LibraryDecorator[] {
  return decoratorsOf(declaration).flatMap((node) =>
    resolveUse(services, node.expression).map((use) => ({ ...use, node })),
  );
}

/** The decorators of a field: those of its own class, then those of each class above that declares it too. */
export function decoratorsByClass(services: Services, field: ts.Node | undefined): LibraryDecorator[][] {
  const levels: LibraryDecorator[][] = [];
  const seen = new Set<ts.Node>();
  for (let node = field; node && ts.isClassElement(node) && ts.isClassLike(node.parent) && !seen.has(node); ) {
    seen.add(node);
    const { name, parent } = node;
    const twins = parent.members.filter(
      (member) => member === node || (name && member.name?.getText() === name.getText()),
    );
    levels.push(twins.flatMap((member) => libraryDecorators(services, member)));
    const [base] = heritageOf(parent);
    const key = keyName(node);
    node = base && key ? declarationsOf(services.checker.getTypeAtLocation(base).getProperty(key))[0] : undefined;
  }
  return levels;
}
