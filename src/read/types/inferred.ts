// An inferred type can be narrower than its value. The checker drops the keys of a spread record, merges `{ a, b }` into
// `{ a }` wherever both may flow, and does not see a key that is added later. This finds what it left out, so that a
// result is not cut down to less than its code wrote. It only follows values: every type comes from the checker.
import { addTo, getOrInsert } from "../../support/groups.js";
import { consult } from "../consulted.js";
import { unwrapExpression } from "../tools/export-path.js";
import { internals, isErrorType, isJavaScript, ts } from "../typescript.js";
import type { InferredAdditions, Services } from "./context.js";
import { hasFlag, isPlainObject, literalOf, unionMembers } from "./kinds.js";
import { Merges } from "./merges.js";
import { symbolAt } from "./symbols.js";

const { SyntaxKind } = ts;
const CHOICES = [SyntaxKind.QuestionQuestionToken, SyntaxKind.BarBarToken];
const ASSIGNMENTS = [SyntaxKind.EqualsToken, SyntaxKind.QuestionQuestionEqualsToken, SyntaxKind.BarBarEqualsToken];
/** Methods whose result is any of their arguments, or of what those return. */
const MERGING = ["concat", "catch", "reduce", "reduceRight"];

const hasEntries = (type: ts.Type): boolean => type.getStringIndexType() !== undefined;

const isAny = (type: ts.Type): boolean => hasFlag(type, ts.TypeFlags.Any) && !isErrorType(type);

const isAccess = (node: ts.Node): node is ts.PropertyAccessExpression | ts.ElementAccessExpression =>
  ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);

function memberValue(member: ts.ObjectLiteralElementLike): ts.Expression | undefined {
  if (ts.isSpreadAssignment(member)) return member.expression;
  return ts.isShorthandPropertyAssignment(member) ? member.name : (member as ts.PropertyAssignment).initializer;
}

function rootOf(node: ts.Expression): ts.Expression {
  const inner = unwrapExpression(node);
  return isAccess(inner) || ts.isNonNullExpression(inner) ? rootOf(inner.expression) : inner;
}

/** `target = value`, `target.push(...values)`, or with `isSpread`, `Object.assign(target, ...values)`. */
interface Write {
  target: ts.Expression;
  values: readonly ts.Expression[];
  isSpread?: true;
}

function writeAt(node: ts.Node): Write | undefined {
  if (ts.isBinaryExpression(node) && ASSIGNMENTS.includes(node.operatorToken.kind))
    return { target: node.left, values: [node.right] };
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return undefined;
  const { expression: receiver, name } = node.expression;
  if (["push", "unshift", "add", "set"].includes(name.text)) return { target: receiver, values: node.arguments };
  const [target, ...values] = name.text === "assign" && receiver.getText() === "Object" ? node.arguments : [];
  return target && { target, values, isSpread: true };
}

const writesByScope = new WeakMap<ts.Node, Map<string, Write[]>>();

/** By the name of the variable that they start at. */
function writesIn(scope: ts.Node): Map<string, Write[]> {
  return getOrInsert(writesByScope, scope, () => {
    const writes = new Map<string, Write[]>();
    const visit = (node: ts.Node): void => {
      const write = writeAt(node);
      const root = write && rootOf(write.target);
      if (root && ts.isIdentifier(root)) addTo(writes, root.text, write);
      node.forEachChild(visit);
    };
    visit(scope);
    return writes;
  });
}

function resultsOf({ body }: ts.FunctionLikeDeclaration): ts.Expression[] {
  if (body && !ts.isBlock(body)) return [body];
  const results: ts.Expression[] = [];
  const visit = (node: ts.Node): void => {
    if ((ts.isReturnStatement(node) || ts.isYieldExpression(node)) && node.expression) results.push(node.expression);
    if (!ts.isFunctionLike(node)) node.forEachChild(visit);
  };
  body?.forEachChild(visit);
  return results;
}

export class InferredResult extends Merges implements InferredAdditions {
  private readonly followed = new Map<ts.Node | undefined, Set<ts.Node>>();
  /** The property of an object literal whose value is being followed. */
  private within: ts.Node | undefined;
  readonly branches: ts.Type[] = [];

  constructor(services: Services, handler: ts.Node) {
    super(services);
    this.followDeclaration(handler);
  }

  /** The keys that a computed name may be. Undefined if it may be any. */
  private keysOf(name: ts.Expression): string[] | undefined {
    const members = unionMembers(this.checker, this.checker.getTypeAtLocation(name));
    const keys = members.flatMap((one) => (one.isStringLiteral() || one.isNumberLiteral() ? `${one.value}` : []));
    return keys.length === members.length ? keys : undefined;
  }

  private typeOf(node: ts.Node): ts.Type {
    const type = this.checker.getTypeAtLocation(node);
    if (isErrorType(type)) this.services.requestWiderLoad();
    return this.checker.getWidenedType(type);
  }

  private flow(values: readonly ts.Expression[], joined: () => ts.Type): void {
    for (const value of values) this.follow(value);
    if (values.length > 1) for (const value of values) this.join(value, this.typeOf(value), joined(), this.within);
  }

  /** An object that is `any` keeps the type of nothing that is put into it. */
  private putInto(into: ts.Type, value: ts.Expression): void {
    if (isAny(into)) this.join(value, this.typeOf(value), into, this.within);
  }

  private spread(value: ts.Expression, into: ts.Type): void {
    const type = this.typeOf(value);
    this.follow(value);
    this.putInto(into, value);
    for (const target of this.objectsIn(into).filter(literalOf)) {
      for (const member of unionMembers(this.checker, type)) {
        if (hasFlag(member, ts.TypeFlags.NonPrimitive | ts.TypeFlags.Any))
          this.at(target, undefined).entries.push(this.checker.getUnknownType());
        else if (isPlainObject(this.checker, member)) this.absorb(value, member, target, this.within);
      }
    }
  }

  private followLiteral(node: ts.ObjectLiteralExpression): void {
    const type = this.typeOf(node);
    if (literalOf(type) && isJavaScript(node.getSourceFile().fileName)) this.at(type, undefined).isScript = true;
    const outer = this.within;
    for (const member of node.properties) {
      const value = memberValue(member);
      if (!value) continue;
      if (ts.isSpreadAssignment(member)) this.spread(value, type);
      else {
        if (ts.isComputedPropertyName(member.name) && literalOf(type) && !type.getStringIndexType())
          this.addKeys(type, this.keysOf(member.name.expression), this.typeOf(value));
        this.within = member;
        this.follow(value);
        this.within = outer;
        this.putInto(type, value);
      }
    }
  }

  /** `const { secret, ...rest } = row` keeps all else that `row` has. */
  private followRest(rest: ts.BindingElement, pattern: ts.ObjectBindingPattern): void {
    const taken = pattern.elements.flatMap((one) =>
      one === rest ? [] : ((one.propertyName ?? one.name) as ts.Identifier).text,
    );
    const made = this.objectsIn(this.typeOf(rest)).filter(literalOf);
    for (const whole of this.objectsIn(this.typeOf(pattern)))
      for (const part of made) this.absorb(rest, whole, part, this.within, taken);
  }

  private followWrite({ target, values, isSpread }: Write, use: ts.Node): void {
    const place = unwrapExpression(target);
    if (isSpread) {
      for (const value of values) this.spread(value, this.typeOf(place));
      return;
    }
    const owner =
      isAccess(place) && ts.isBinaryExpression(target.parent)
        ? this.typeOf(unwrapExpression(place.expression))
        : undefined;
    const keys = !isAccess(place)
      ? undefined
      : ts.isPropertyAccessExpression(place)
        ? [place.name.text]
        : this.keysOf(place.argumentExpression);
    const isNew =
      owner && literalOf(owner) && !owner.getStringIndexType() && !keys?.every((key) => owner.getProperty(key));
    for (const value of values) {
      this.follow(value);
      const type = this.checker.getBaseTypeOfLiteralType(this.typeOf(value));
      if (isNew) this.addKeys(owner, keys, type);
      else this.join(value, type, this.typeOf(isAccess(place) ? place : use), this.within);
    }
  }

  private followName(name: ts.Identifier): void {
    const { checker } = this;
    const declaration = symbolAt(checker, name)?.valueDeclaration;
    if (!declaration || !this.followDeclaration(declaration) || !ts.isVariableDeclaration(declaration)) return;
    const scope = ts.findAncestor(declaration, ts.isFunctionLike) ?? declaration.getSourceFile();
    consult(scope.getSourceFile());
    const writes = (writesIn(scope).get(declaration.name.getText()) ?? []).filter(
      ({ target }) => symbolAt(checker, rootOf(target))?.valueDeclaration === declaration,
    );
    for (const write of writes) this.followWrite(write, name);
  }

  /** False where the type is written, and so cuts its value down. */
  private followDeclaration(node: ts.Node): boolean {
    const annotation = ts.isFunctionLike(node)
      ? internals.getEffectiveReturnTypeNode(node)
      : internals.getEffectiveTypeAnnotationNode(node);
    if (annotation || node.getSourceFile().isDeclarationFile) return false;
    if (!this.isFirstVisit(node)) return true;
    const { checker } = this;
    const { initializer, name } = node as ts.VariableDeclaration;
    if (ts.isFunctionLike(node)) {
      const returns = (): ts.Type =>
        checker.getSignatureFromDeclaration(node)?.getReturnType() ?? checker.getNeverType();
      const results = resultsOf(node as ts.FunctionLikeDeclaration);
      if (this.branches.length === 0) this.branches.push(...results.map((result) => this.typeOf(result)));
      this.flow(results, returns);
    } else if (ts.isBindingElement(node)) {
      this.followDeclaration(ts.walkUpBindingElementsAndPatterns(node));
      if (node.dotDotDotToken && ts.isObjectBindingPattern(node.parent)) this.followRest(node, node.parent);
    } else if (ts.isShorthandPropertyAssignment(node) || ts.isExportSpecifier(node))
      this.followName(name as ts.Identifier);
    else if (ts.isVariableDeclaration(node) && ts.isForOfStatement(node.parent.parent))
      this.follow(node.parent.parent.expression);
    else if (initializer) this.follow(initializer);
    else if (ts.isExportAssignment(node) || ts.isExpressionStatement(node)) this.follow(node.expression);
    return true;
  }

  private isFirstVisit(node: ts.Node): boolean {
    const nodes = getOrInsert(this.followed, this.within, () => new Set());
    return !nodes.has(node) && nodes.add(node).size > 0;
  }

  private follow(node: ts.Expression): void {
    if (ts.isFunctionLike(node)) return void this.followDeclaration(node);
    if (!this.isFirstVisit(node) || (ts.isAssertionExpression(node) && !ts.isConstTypeReference(node.type))) return;
    const type = this.checker.getTypeAtLocation(node);
    const mayBeObject = (member: ts.Type): boolean =>
      hasFlag(member, ts.TypeFlags.Object | ts.TypeFlags.Intersection | ts.TypeFlags.TypeParameter);
    if (isAny(type) ? isAccess(node) : !unionMembers(this.checker, type).some(mayBeObject)) return;
    const joined = (): ts.Type => this.typeOf(node);
    if (ts.isObjectLiteralExpression(node)) this.followLiteral(node);
    else if (ts.isIdentifier(node)) this.followName(node);
    else if (ts.isConditionalExpression(node)) this.flow([node.whenTrue, node.whenFalse], joined);
    else if (ts.isArrayLiteralExpression(node))
      this.flow(node.elements, this.checker.isTupleType(type) ? () => this.checker.getNeverType() : joined);
    else if (ts.isBinaryExpression(node))
      this.flow(CHOICES.includes(node.operatorToken.kind) ? [node.left, node.right] : [node.right], joined);
    else if (ts.isCallExpression(node) || ts.isNewExpression(node)) this.followCall(node);
    else if ("expression" in node && node.expression) {
      this.follow(node.expression as ts.Expression);
      if (ts.isPropertyAccessExpression(node) && ts.isIdentifier(node.name)) this.followName(node.name);
    }
  }

  /** Only a generic function can pass the type of an argument on to its result. */
  private followCall(node: ts.CallExpression | ts.NewExpression): void {
    const { expression: callee, arguments: args = [] } = node;
    this.follow(callee);
    const write = writeAt(node);
    const parts = write?.isSpread ? args.map((argument) => this.typeOf(argument)) : [];
    if (parts.some((part) => this.objectsIn(part).some((one) => this.isDeclared(one))) && parts.some(hasEntries))
      this.at(this.typeOf(node), this.within).entries.push(this.checker.getUnknownType());
    if (write?.isSpread) for (const argument of args) this.putInto(this.typeOf(node), argument);
    const type = this.checker.getNonNullableType(this.checker.getTypeAtLocation(callee));
    const signatures = ts.isNewExpression(node) ? type.getConstructSignatures() : type.getCallSignatures();
    if (!node.typeArguments && signatures.some(({ typeParameters }) => typeParameters))
      for (const argument of args) this.follow(argument);
    if (!ts.isPropertyAccessExpression(callee) || !MERGING.includes(callee.name.text) || node.typeArguments) return;
    for (const value of callee.name.text.startsWith("reduce") ? args : [callee.expression, ...args]) {
      this.follow(value);
      const given = this.typeOf(value);
      this.join(value, given.getCallSignatures()[0]?.getReturnType() ?? given, this.typeOf(node), this.within);
    }
  }
}
