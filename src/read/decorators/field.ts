import { literalsOf } from "../../schema/types.js";
import { canonicalText, isObject, isText, type Json } from "../../support/json.js";
import { findIssues } from "../../validate/check-value.js";
import { editableLocationOf } from "../location.js";
import { defaultValueOf } from "../types/constant.js";
import type { ReadContext } from "../types/context.js";
import { type Draft, describeSite, expanded, META, type Site, withMeta } from "../types/draft.js";
import { hasFlag, isAbsent, isAnyOrUnknown, isNull, isPlainObject, isPrimitive, unionMembers } from "../types/kinds.js";
import type { ObjectMember } from "../types/schema/member.js";
import { isReplaced, routesOf } from "../types/trace/property-routes.js";
import { ts } from "../typescript.js";
import { apiOptions, apiRequirement, isApiProperty, isJsonArgument } from "./api-property.js";
import { type Argument, argumentOf, isOptions, NOT_CONSTANT } from "./arguments.js";
import type { Obstacle } from "./class-use.js";
import { optionsOn } from "./exclusion.js";
import { meeting } from "./require.js";
import { decoratorName, decoratorsByClass, IMPLIED, type LibraryDecorator } from "./resolve.js";
import { type Requirement, translateValidator } from "./validators.js";

const saying = (line: string): Draft => withMeta({}, { extraLines: [line] });

/**
 * A `@Transform` that splits or parses its value wants the text that a query string would have, and not the field's type.
 * This gives what the model is told of that text.
 */
function textFormOf(checker: ts.TypeChecker, declared: ts.Type, transform: ts.Node | undefined): Draft | undefined {
  const [code, type] = [transform?.getText() ?? "", checker.getNonNullableType(declared)];
  const item = checker.isArrayType(type) ? type.getNumberIndexType() : undefined;
  const [, , separator] = /\bvalue\??\.split\((["'`])(.+?)\1\)/.exec(code) ?? [];
  if (item && separator) return saying(`Values separated by "${separator}".`);
  if (/\btypeof value\b|\bvalue ===? true\b/.test(code)) return undefined;
  if (hasFlag(type, ts.TypeFlags.Boolean) && /\bvalue [!=]==? ["'](?:true|false)["']/.test(code))
    return { enum: ["true", "false"] };
  if (!/\bJSON\.parse\(value\b/.test(code)) return undefined;
  const keys = isPlainObject(checker, item ?? type) ? (item ?? type).getProperties().map(({ name }) => name) : [];
  return saying(
    `JSON text of ${item ? "a list" : "a value"}${keys.length > 0 ? `, with the keys ${keys.join(", ")}` : ""}.`,
  );
}

/** class-validator's own kinds of check. All other decorators are of one more kind. */
const KINDS: Readonly<Record<string, string>> = {
  IsOptional: "condition",
  ValidateIf: "condition",
  IsDefined: "defined",
  ValidateNested: "nested",
  ValidatePromise: "promise",
  Allow: "allow",
};

/** As in class-validator, a subclass's checks replace those of the same kind that the field inherits. */
function inForce(levels: LibraryDecorator[][]): LibraryDecorator[] {
  const kindOf = ({ library, name }: LibraryDecorator): string =>
    library === "class-validator" ? (KINDS[name] ?? "custom") : library === "class-transformer" ? name : library;
  const kept: LibraryDecorator[] = [];
  for (const level of levels)
    kept.push(...level.filter((use) => !kept.some((nearer) => kindOf(nearer) === kindOf(use))));
  return kept;
}

const isTransform = (context: ReadContext, use: LibraryDecorator): boolean =>
  use.name === "Transform" && optionsOn(context, use, context.side) !== undefined;

/** Who runs a field's decorators: toolgen's call, the pipes of NestJS, or nobody, with a hint on how to change that. */
type Runner = "call" | "pipes" | { hint: Obstacle };

function listsValues(draft: Draft): boolean {
  const node = expanded(draft);
  return (
    literalsOf(node) !== undefined ||
    node.type === "null" ||
    (node.anyOf ?? [node.items]).every((one) => isObject(one) && listsValues(one))
  );
}

/** The decorators of one field, as they bear on the value at one site. */
class FieldDecorators {
  private readonly allowsNull: boolean;
  /** The rules are about what a transform makes of the value, or hold only at times. */
  private readonly isIndirect: boolean;

  constructor(
    private readonly context: ReadContext,
    private readonly uses: LibraryDecorator[],
    private readonly site: Site,
    private readonly initial: Json | undefined,
    private readonly runner: Runner,
  ) {
    this.allowsNull = uses.some(({ name }) => KINDS[name] === "condition");
    this.isIndirect = uses.some((use) => use.name === "ValidateIf" || isTransform(context, use));
  }

  apply(start: Draft): Draft {
    // An example is checked against the limits, so it comes after them.
    const ordered = this.uses.toSorted((a, b) => Number(isApiProperty(a)) - Number(isApiProperty(b)));
    return ordered.reduce((draft, use) => this.applyOne(draft, use) ?? draft, start);
  }

  private warn({ node, name }: LibraryDecorator, fault: string, hint: string, isUnenforced?: true): undefined {
    const written = decoratorName(node);
    const label = name === "" || written.endsWith(name) ? written : `@${name} in ${written}`;
    const site = { ...this.site, at: editableLocationOf(node) ?? this.site.at };
    this.context.report("unapplied-decorator", site, `${label} on ${describeSite(site)} ${fault}`, hint, isUnenforced);
  }

  /** For a decorator that the keywords cannot stand in for. */
  private needsLibrary(use: LibraryDecorator): undefined {
    if (isObject(this.runner))
      this.warn(use, `would not be run, since ${use.library} cannot be called here`, this.runner.hint, true);
  }

  private applyOne(draft: Draft, use: LibraryDecorator): Draft | undefined {
    const { library, name } = use;
    if (IMPLIED.has(name)) return draft;
    const isRenaming = name === "Expose" && optionsOn(this.context, use, this.context.side)?.name !== undefined;
    // The other libraries describe what is sent, and a result is not held to that.
    if (this.context.side === "output" && isApiProperty(use) && apiOptions(this.context, use)?.writeOnly)
      return this.warn(use, "has `writeOnly`, and the field is still sent in a result", "add @Exclude(), or Omit it");
    if (this.context.side === "output")
      return isRenaming ? this.warn(use, "does not rename it in a result", "do that in the handler") : draft;
    if (library === "class-validator") return this.applyValidator(draft, use);
    if (isRenaming || isTransform(this.context, use) || (library === "class-transformer" && name === ""))
      return this.needsLibrary(use);
    return isApiProperty(use) ? this.applyApiProperty(draft, use) : draft;
  }

  private applyValidator(draft: Draft, use: LibraryDecorator): Draft | undefined {
    // The arguments of a decorator that has no keyword are not worth working out.
    if (!translateValidator(use.name, [])) return this.needsLibrary(use);
    const args = use.args.map((argument) => argumentOf(this.context, argument));
    const { requirement, options } = translateValidator(use.name, args) ?? {};
    const { each = false, validateIf }: Record<string, Argument> = isOptions(options) ? options : {};
    if (!requirement && /^Is(?:Enum|In)$/.test(use.name) && listsValues(draft)) return draft;
    if (!requirement || options === NOT_CONSTANT || typeof each !== "boolean") return this.needsLibrary(use);
    const isSure = !this.isIndirect && validateIf === undefined;
    const met = isSure
      ? this.meet(draft, use, requirement, each, this.allowsNull && use.name !== "IsDefined")
      : undefined;
    if (!met || requirement.says !== undefined) this.needsLibrary(use);
    if (!requirement.says) return met;
    return withMeta(met ?? draft, { extraLines: [...(draft[META]?.extraLines ?? []), requirement.says] });
  }

  private meet(
    draft: Draft,
    use: LibraryDecorator,
    requirement: Requirement,
    each: boolean,
    takesNull: boolean,
  ): Draft | undefined {
    const { checker } = this.context;
    // The decorators have no say about a null that was added to the field's type, as in `User["email"] | null`.
    const allowsNull = takesNull || !unionMembers(checker, checker.getTypeAtLocation(use.node.parent)).some(isNull);
    return meeting(draft, {
      ...requirement,
      each,
      allowsNull,
      at: editableLocationOf(use.node),
      isJudged: this.runner === "call" && use.library === "class-validator",
    });
  }

  private applyApiProperty(start: Draft, use: LibraryDecorator): Draft | undefined {
    const options = apiOptions(this.context, use);
    if (!options)
      return this.warn(use, "has options that are not a constant, so they are not read", "write them in place");
    let draft = start;
    const { example, required, nullable, writeOnly: _, ...others } = options;
    const { checker } = this.context;
    const field = use.node.parent as ts.PropertyDeclaration;
    if (required === false && !field.questionToken && !field.initializer && !this.allowsNull)
      this.warn(use, "has `required: false`, but the field is required", "mark the field with ?");
    if (nullable && !unionMembers(checker, checker.getTypeAtLocation(field)).some(isNull))
      this.warn(use, "has `nullable`, but the field's type refuses null", "add | null to its type");
    for (const [option, value] of Object.entries(others)) {
      const requirement = apiRequirement(option, value);
      const isRestated =
        option === "default"
          ? isJsonArgument(value) && canonicalText(value) === canonicalText(this.initial)
          : option === "description" && isText(value);
      if (option === "enum" && !requirement && listsValues(draft)) continue;
      const met = requirement && this.meet(draft, use, requirement, requirement.type !== "array", true);
      if (met) draft = met;
      else if (option === "deprecated") draft = value === true ? { ...draft, deprecated: true } : draft;
      else if (!isRestated) {
        const hint =
          option === "default"
            ? "give the field an initializer with that value"
            : "make it a constant that fits the field's type, or say it in the field's comment";
        this.warn(use, `has the option \`${option}\`, which is not applied`, hint);
      }
    }
    if (example === undefined) return draft;
    const node = expanded(draft);
    if (isJsonArgument(example) && findIssues(example, node, node).length === 0)
      return { examples: [example as Json], ...draft };
    this.warn(use, "has an `example` that is not a valid value, so it is left out", "correct the example");
    return draft;
  }
}

/** Applies the decorators of a field that a value's type passes through, as in `User["email"]`. */
export function applyDecoratorsOf(context: ReadContext, field: ts.Node, draft: Draft, site: Site): Draft {
  const uses = inForce(decoratorsByClass(context, field)).filter(({ library }) => library === "class-validator");
  const hint = "take the class, or a Pick of it, in the place of its field's type";
  return uses.length === 0 ? draft : new FieldDecorators(context, uses, site, undefined, { hint }).apply(draft);
}

function withApiDescription(
  context: ReadContext,
  { docs }: ObjectMember,
  use: LibraryDecorator | undefined,
): ObjectMember["docs"] {
  const given = use && apiOptions(context, use)?.description;
  if (!use || !isText(given)) return docs;
  const comment = docs.find(({ doc }) => doc.description !== "")?.doc.description ?? "";
  const description = comment.includes(given.trim()) ? comment : [comment, given.trim()].filter(Boolean).join("\n\n");
  return [
    {
      doc: { file: use.node.getSourceFile(), description, position: use.node.getStart(), tags: [], misspeltTags: [] },
      inherited: false,
    },
    ...docs,
  ];
}

/** In a result, a field has what its transform returns. One that makes no promise is trusted to keep a scalar's type. */
function transformed(
  { checker }: ReadContext,
  member: ObjectMember,
  { args: [change] }: LibraryDecorator,
): Partial<ObjectMember> {
  const returned = change && checker.getTypeAtLocation(change).getCallSignatures()[0]?.getReturnType();
  if (returned && !isAnyOrUnknown(returned)) return { type: returned, written: [] };
  return unionMembers(checker, member.type).every((one) => isPrimitive(one) || isAbsent(one) || isNull(one))
    ? {}
    : { read: () => ({}) };
}

/** A class's field with what its decorators add: a description, limits, and whether it may be left out. */
export function withDecorators(
  context: ReadContext,
  owner: ts.Type,
  member: ObjectMember,
  isPiped: boolean | undefined,
  obstacle: Obstacle | undefined,
): ObjectMember {
  const { declaration } = member;
  if (!declaration || !ts.isClassElement(declaration)) return member;
  const uses = inForce(decoratorsByClass(context, declaration));
  if (uses.length === 0 || routesOf(context.checker, owner, member.key).every(isReplaced)) return member;
  const validators = context.side === "input" ? uses.filter(({ library }) => library === "class-validator") : [];
  const has = (...names: string[]): boolean => validators.some(({ name }) => names.includes(name));
  const { questionToken, initializer } = declaration as ts.PropertyDeclaration;
  // After `Partial` or `Required`, the mapped type has the last word.
  const isAsDeclared = member.optional === (questionToken !== undefined);
  const mayBeAbsent = has("IsOptional", "ValidateIf");
  const needsValue = isAsDeclared && member.optional && !mayBeAbsent && !initializer && !member.takesNoDefault;
  const runner: Runner = isPiped ? "pipes" : obstacle ? { hint: obstacle } : "call";
  const transform = uses.find((use) => isTransform(context, use));
  // Any rule refuses a missing value. A pipe may be set to let one pass, and a transform may fill it in.
  const hasRule = validators.some(({ name }) => !KINDS[name] && translateValidator(name, []));
  const isDemanded = needsValue && !transform && (has("IsDefined") || (isPiped ? has("IsNotEmpty") : hasRule));
  const asText =
    context.side === "input" && !obstacle && transform && textFormOf(context.checker, member.type, transform.args[0]);
  const exposure = context.side === "input" && !obstacle && uses.find(({ name }) => name === "Expose");
  const key = exposure && optionsOn(context, exposure, "input")?.name;
  const initial = initializer && defaultValueOf(context.checker, initializer)?.value;
  return {
    ...member,
    // The library makes an instance, and so leaves an initial value where none is sent.
    ...(isAsDeclared &&
      (has("IsOptional") || (initializer && validators.length > 0 && runner === "call")) && { optional: true }),
    ...(isDemanded && { optional: false, type: context.checker.getNonNullableType(member.type) }),
    ...(isText(key) && { key }),
    ...(transform && context.side === "output" && transformed(context, member, transform)),
    ...(asText && { type: context.checker.getStringType(), written: [], defaultValue: undefined }),
    appliesOwnDefault: transform !== undefined && !obstacle,
    docs: withApiDescription(context, member, uses.find(isApiProperty)),
    narrow: (draft, site) => {
      const narrowed = new FieldDecorators(context, uses, site, initial, runner).apply(draft);
      return asText ? { ...narrowed, ...asText } : narrowed;
    },
  };
}
