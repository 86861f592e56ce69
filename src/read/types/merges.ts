// What the checker leaves out where values of several types flow together: keys that a merge dropped, and declared
// types that it replaced with something wider.
import { getOrInsert, innerMap } from "../../support/groups.js";
import { unwrapExpression } from "../tools/export-path.js";
import { isErrorType, ts } from "../typescript.js";
import type { AddedProperty, Additions, Services } from "./context.js";
import {
  hasFlag,
  isAbsent,
  isCallable,
  isList,
  isPlainObject,
  isPlatformSymbol,
  literalOf,
  unionMembers,
} from "./kinds.js";
import { formOrShapeOf, isObservableType } from "./result-types.js";
import { symbolAt } from "./symbols.js";

/** A generic type may hold a new type at every level. */
const MOST_TYPES = 200;

/** Widening gives a literal a second type, so its node stands for both. */
const identityOf = (type: ts.Type): object => literalOf(type) ?? type;

/** `any`, `unknown` and `object` cut nothing down. */
const takesAnything = (type: ts.Type): boolean =>
  hasFlag(type, ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.NonPrimitive) && !isErrorType(type);

const hasKeysOf = (type: ts.Type, other: ts.Type): boolean =>
  other.getProperties().every(({ name, flags }) => flags & ts.SymbolFlags.Optional || type.getProperty(name));

/** The type that a value was read from under `key`: as `row.key`, or after `const { key } = row`. */
function sourceOf(
  checker: ts.TypeChecker,
  node: ts.Node | undefined,
  key: string,
  seen: ts.Node[] = [],
): ts.Type | undefined {
  if (!node || seen.includes(node)) return undefined;
  const from = (next: ts.Node | undefined): ts.Type | undefined =>
    sourceOf(checker, next && ts.isExpression(next) ? unwrapExpression(next) : next, key, [...seen, node]);
  if (ts.isPropertyAccessExpression(node))
    return node.name.text === key ? checker.getTypeAtLocation(node.expression) : undefined;
  if (ts.isBindingElement(node))
    return (node.propertyName ?? node.name).getText() === key ? checker.getTypeAtLocation(node.parent) : undefined;
  if (ts.isShorthandPropertyAssignment(node)) return from(node.name);
  if (ts.isIdentifier(node)) return from(symbolAt(checker, node)?.valueDeclaration);
  if (ts.isPropertyAssignment(node) || ts.isVariableDeclaration(node)) return from(node.initializer);
  if (ts.isNonNullExpression(node)) return from(node.expression);
  return ts.isBinaryExpression(node) ? from(node.left) : undefined;
}

/** Whether `whole` extends `part`, or `part` was picked from it. Two types that only look alike are not related. */
const sharesFieldsWith = (whole: ts.Type, part: ts.Type): boolean =>
  part
    .getProperties()
    .every(({ name, declarations: [own] = [] }) => own && whole.getProperty(name)?.declarations?.includes(own));

export class Merges {
  protected readonly checker: ts.TypeChecker;
  private readonly literals = new Map<object, Additions>();
  /** A declared type is widened only where the merge was: under one property of a literal, or at the top. */
  private readonly scopes = new Map<ts.Node | undefined, Map<object, Additions>>();
  /** A value that holds a declared type, and that has become part of an `any`, an `unknown` or an `object`. */
  erased: ts.Node | undefined;

  constructor(protected readonly services: Services) {
    this.checker = services.checker;
  }

  protected addKeys(owner: ts.Type, keys: string[] | undefined, value: ts.Type): void {
    if (!keys) this.at(owner, undefined).entries.push(value);
    for (const key of keys?.filter((one) => !owner.getProperty(one)) ?? [])
      this.addProperty(this.at(owner, undefined), key, { types: [value] });
  }

  /** A value of `narrow` may really be of a subtype, so its hidden fields would pass for those that `wide` shows. */
  private noteHiddenField(wide: ts.Type, narrow: ts.Type, within: ts.Node | undefined): void {
    const { checker } = this;
    const isOfSubtype = ({ name, declarations: [node] = [] }: ts.Symbol): boolean => {
      if (!literalOf(wide)) return true;
      if (node && !ts.isObjectLiteralExpression(node.parent))
        return checker.isTypeAssignableTo(checker.getTypeAtLocation(node.parent), narrow);
      const source = sourceOf(checker, node, name)?.getNonNullableType();
      return source !== undefined && sharesFieldsWith(source, narrow);
    };
    if (!this.isDeclared(narrow) || literalOf(narrow)) return;
    const field = wide
      .getProperties()
      .find((one) => !narrow.getProperty(one.name) && !isCallable(checker.getTypeOfSymbol(one)) && isOfSubtype(one));
    if (field) this.at(narrow, within).hiddenField = field.name;
  }

  additionsTo(type: ts.Type, within: ts.Node | undefined): Additions | undefined {
    return (literalOf(type) ? this.literals : this.scopes.get(within))?.get(identityOf(type));
  }

  widensUnder(within: ts.Node | undefined): boolean {
    return this.scopes.has(within);
  }

  protected at(type: ts.Type, within: ts.Node | undefined): Additions {
    const place = literalOf(type) ? this.literals : innerMap(this.scopes, within);
    return getOrInsert(place, identityOf(type), () => ({ properties: new Map(), entries: [] }));
  }

  /** What a type is or holds directly, as a list, a promise or a generator does. */
  private partsOf(type: ts.Type, seen = new Set<ts.Type>()): ts.Type[] {
    const { checker } = this;
    return unionMembers(checker, type).flatMap((member) => {
      if (takesAnything(member)) return [member];
      if (seen.has(member) || !hasFlag(member, ts.TypeFlags.Object | ts.TypeFlags.Intersection)) return [];
      seen.add(member);
      const symbol = member.getSymbol();
      const isHolder =
        isList(checker, member) ||
        (!member.aliasSymbol && isPlatformSymbol(symbol) && !symbol?.name.startsWith("__")) ||
        isObservableType(checker, member);
      if (isHolder)
        return (
          (member as ts.TypeReference).target ? checker.getTypeArguments(member as ts.TypeReference) : []
        ).flatMap((inner) => this.partsOf(inner, seen));
      return isPlainObject(checker, member) ? [member] : [];
    });
  }

  protected objectsIn(type: ts.Type): ts.Type[] {
    return this.partsOf(type).filter((part) => !takesAnything(part));
  }

  /** Whether a value of a declared type may be anywhere in a type. Content is not data, so it hides nothing. */
  private holdsDeclared(type: ts.Type, seen = new Set<ts.Type>()): boolean {
    const { checker } = this;
    return this.objectsIn(type).some((one) => {
      if (seen.has(one) || formOrShapeOf(this.services, one)) return false;
      seen.add(one);
      if (this.isDeclared(one) || seen.size > MOST_TYPES) return true;
      const fields = one.getProperties().map((property) => checker.getTypeOfSymbol(property));
      return [...fields, one.getStringIndexType()].some((inner) => inner && this.holdsDeclared(inner, seen));
    });
  }

  protected isDeclared(type: ts.Type): boolean {
    if (literalOf(type)) return this.additionsTo(type, undefined)?.holdsDeclared === true;
    return this.checker.getIndexInfosOfType(type).length === 0 && type.getProperties().length > 0;
  }

  private addProperty(to: Additions, key: string, { types, from }: AddedProperty): void {
    const known = getOrInsert(to.properties, key, () => ({ types: [], from }));
    known.types = [...new Set([...known.types, ...types])];
    this.carry(from?.[1].declarations?.[0], known.from?.[1].declarations?.[0]);
  }

  /** The value under one property of a literal flows into another, and brings the additions to its declared types. */
  private carry(from: ts.Node | undefined, to: ts.Node | undefined): void {
    const source = from === to || from === undefined ? undefined : this.scopes.get(from);
    for (const [type, { properties, entries, ...flags }] of [...(source ?? [])]) {
      const target = Object.assign(this.at(type as ts.Type, to), flags);
      for (const [key, property] of properties) this.addProperty(target, key, property);
      target.entries.push(...entries);
    }
  }

  /** Gives `narrow` all that `wide` may hold and it does not. */
  protected absorb(
    value: ts.Node,
    wide: ts.Type,
    narrow: ts.Type,
    within: ts.Node | undefined,
    except: string[] = [],
  ): void {
    const { checker } = this;
    const own = identityOf(wide) === identityOf(narrow) ? undefined : this.additionsTo(wide, within);
    const declared = wide
      .getProperties()
      .map((one): [string, AddedProperty] => [one.name, { types: [checker.getTypeOfSymbol(one)], from: [wide, one] }]);
    const hasValue = (type: ts.Type): boolean =>
      !unionMembers(checker, type).every((one) => isAbsent(one) || isCallable(one));
    for (const [key, added] of [...declared, ...(own?.properties ?? [])]) {
      if (except.includes(key) || !added.types.some(hasValue)) continue;
      const twin = narrow.getProperty(key);
      if (!twin || !hasValue(checker.getTypeOfSymbol(twin))) this.addProperty(this.at(narrow, within), key, added);
      else if (added === own?.properties.get(key))
        for (const type of added.types)
          this.join(value, type, checker.getTypeOfSymbol(twin), literalOf(narrow) ? twin.declarations?.[0] : within);
    }
    const entries = [...checker.getIndexInfosOfType(wide).map(({ type }) => type), ...(own?.entries ?? [])];
    if (entries.length > 0 && !narrow.getStringIndexType()) this.at(narrow, within).entries.push(...entries);
    if (literalOf(narrow) && this.isDeclared(wide)) this.at(narrow, within).holdsDeclared = true;
  }

  /** The runtime would take a declared value for a record that it fits, and send its hidden fields as entries. */
  private noteRecords(wide: ts.Type, targets: ts.Type[], within: ts.Node | undefined): void {
    const { checker } = this;
    for (const record of targets) {
      const entry = record.getStringIndexType();
      if (!entry || literalOf(record) || !this.isDeclared(wide) || formOrShapeOf(this.services, wide)) continue;
      const fits = (field: ts.Symbol): boolean =>
        Boolean(field.flags & ts.SymbolFlags.Optional || record.getProperty(field.name)) ||
        checker.isTypeAssignableTo(checker.getTypeOfSymbol(field), entry);
      if (hasKeysOf(wide, record) && wide.getProperties().every(fits)) this.at(record, within).holdsDeclared = true;
    }
  }

  /** Where `value` flows together with values of other types. `path` ends the comparison of recursive types. */
  protected join(
    value: ts.Node,
    given: ts.Type,
    joined: ts.Type,
    within: ts.Node | undefined,
    isKept = false,
    path: unknown[] = [],
  ): void {
    const { checker } = this;
    const parts = given === joined ? [] : this.partsOf(joined);
    const targets = parts.filter((part) => !takesAnything(part));
    for (const wide of parts.length > 0 ? this.objectsIn(given) : []) {
      const survives = isKept || targets.some((target) => identityOf(target) === identityOf(wide));
      const supertypes = targets.filter(
        (one) => identityOf(one) === identityOf(wide) || checker.isTypeAssignableTo(wide, one),
      );
      // After a merge, the checker may give a literal its siblings' keys as `key?: undefined`, which `wide` does not fit.
      const narrows =
        supertypes.length > 0 ? supertypes : targets.filter((one) => literalOf(one) && hasKeysOf(wide, one));
      if (narrows.length === 0 && parts.some(takesAnything) && this.holdsDeclared(wide)) this.erased = value;
      this.noteRecords(wide, targets, within);
      for (const narrow of narrows) {
        const isSame = identityOf(narrow) === identityOf(wide);
        const recursion = narrow.getSymbol() ?? narrow;
        if (narrow === wide || path.includes(recursion)) continue;
        if (!isSame) this.noteHiddenField(wide, narrow, within);
        // A type that is still in the union needs no merging, but the runtime may take its values for the other's.
        if (!survives) this.absorb(value, wide, narrow, within);
        else if (!isSame && literalOf(narrow) && this.isDeclared(wide)) this.at(narrow, undefined).holdsDeclared = true;
        for (const property of narrow.getProperties()) {
          const twin = wide.getProperty(property.name);
          const inner = literalOf(narrow) ? property.declarations?.[0] : within;
          if (!twin) continue;
          const staysApart = isKept || (survives && !isSame);
          if (literalOf(wide) && !staysApart) this.carry(twin.declarations?.[0], inner);
          const [theirs, ours] = [checker.getTypeOfSymbol(twin), checker.getTypeOfSymbol(property)];
          this.join(value, theirs, ours, inner, staysApart, [...path, recursion]);
        }
      }
    }
  }
}
