import { canonicalText, isText, type Json } from "../../support/json.js";
import { findIssues } from "../../validate/check-value.js";
import { editableLocationOf } from "../location.js";
import { defaultValueOf } from "../types/constant.js";
import type { ReadContext } from "../types/context.js";
import { type Draft, describeSite, expanded, type Site } from "../types/draft.js";
import { isNull, unionMembers } from "../types/kinds.js";
import type { ObjectMember } from "../types/member.js";
import { isReplaced, routesOf } from "../types/property-routes.js";
import { ts } from "../typescript.js";
import { apiOptions, apiRequirement, isApiProperty, isJsonArgument } from "./api-property.js";
import { type Argument, argumentOf, isOptions, NOT_CONSTANT } from "./arguments.js";
import { optionsOn } from "./exclusion.js";
import { meeting } from "./require.js";
import { calleeOf, decoratorsByClass, IMPLIED, type LibraryDecorator } from "./resolve.js";
import { type Requirement, translateValidator } from "./validators.js";

/** class-validator's own kinds of check. All other decorators are of one more kind. */
const KINDS: Readonly<Record<string, string>> = {
  IsOptional: "condition",
  ValidateIf: "condition",
  IsDefined: "defined",
  ValidateNested: "nested",
  ValidatePromise: "promise",
  Allow: "allow",
};

const CHECK_IN_HANDLER = "check it in the handler and say so in the description, or write it as a tag such as @pattern";

/** As in class-validator, a subclass's checks replace those of the same kind that the field inherits. */
function inForce(levels: LibraryDecorator[][]): LibraryDecorator[] {
  const kindOf = ({ library, name }: LibraryDecorator): string =>
    library === "class-validator" ? (KINDS[name] ?? "custom") : library === "class-transformer" ? name : library;
  const kept: LibraryDecorator[] = [];
  for (const level of levels)
    kept.push(...level.filter((use) => !kept.some((nearer) => kindOf(nearer) === kindOf(use))));
  return kept;
}

/** The decorators of one field, as they bear on the value at one site. */
class FieldDecorators {
  private readonly allowsNull: boolean;

  constructor(
    private readonly context: ReadContext,
    private readonly uses: LibraryDecorator[],
    private readonly site: Site,
    private readonly initial: Json | undefined,
  ) {
    this.allowsNull = uses.some(({ name }) => KINDS[name] === "condition");
  }

  apply(start: Draft): Draft {
    // An example is checked against the limits, so it comes after them.
    const ordered = this.uses.toSorted((a, b) => Number(isApiProperty(a)) - Number(isApiProperty(b)));
    return ordered.reduce((draft, use) => this.applyOne(draft, use) ?? draft, start);
  }

  warn({ node, name }: LibraryDecorator, fault: string, hint: string): undefined {
    const written = calleeOf(node.expression).getText();
    const label = name === "" || written.endsWith(name) ? `@${written}` : `@${name} in @${written}`;
    const site = { ...this.site, at: editableLocationOf(node) ?? this.site.at };
    this.context.report("unapplied-decorator", site, `${label} on ${describeSite(site)} ${fault}`, hint);
  }

  private applyOne(draft: Draft, use: LibraryDecorator): Draft | undefined {
    const { library, name } = use;
    if (IMPLIED.has(name)) return draft;
    if (library === "class-transformer") return this.checkTransformer(use);
    // The other two describe what is sent, and a result is not held to that.
    if (this.context.side === "output") return draft;
    if (library === "class-validator") return this.applyValidator(draft, use);
    return isApiProperty(use) ? this.applyApiProperty(draft, use) : draft;
  }

  private checkTransformer(use: LibraryDecorator): undefined {
    const options = optionsOn(this.context, use, this.context.side);
    if (!options || (use.name === "Expose" && options.name === undefined)) return;
    const fault = use.name === "Expose" ? "does not rename it" : "is not run";
    this.warn(use, `${fault}, since toolgen does not call class-transformer`, "do that in the handler");
  }

  private applyValidator(draft: Draft, use: LibraryDecorator): Draft | undefined {
    if (use.name === "ValidateIf")
      return this.warn(
        use,
        "is not run, so the field's other decorators always hold",
        "check the field in the handler",
      );
    // The arguments of a decorator that has no keyword are not worth working out.
    if (!translateValidator(use.name, []))
      return this.warn(use, "has no keyword, so it is not checked", CHECK_IN_HANDLER);
    const args = use.args.map((argument) => argumentOf(this.context, argument));
    const { requirement, options } = translateValidator(use.name, args) ?? {};
    const { each = false, validateIf }: Record<string, Argument> = isOptions(options) ? options : {};
    if (!requirement || options === NOT_CONSTANT || typeof each !== "boolean") {
      const isKnown = !args.includes(NOT_CONSTANT) && each !== NOT_CONSTANT;
      const cause = isKnown ? "has no keyword with these arguments" : "has an argument that is not a constant";
      return this.warn(
        use,
        `${cause}, so it is not checked`,
        isKnown ? CHECK_IN_HANDLER : "write the value in place, or in a `const`",
      );
    }
    if (validateIf !== undefined)
      this.warn(use, "always holds, since its `validateIf` is not run", "check the field in the handler");
    const met = this.meet(draft, use, requirement, each, this.allowsNull && use.name !== "IsDefined");
    const hint =
      "for the elements of a list, add `{ each: true }`; otherwise correct the type, or remove the decorator";
    return met ?? this.warn(use, "does not fit the field's type, so it is not checked", hint);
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
    return meeting(draft, { ...requirement, each, allowsNull, at: editableLocationOf(use.node) });
  }

  private applyApiProperty(start: Draft, use: LibraryDecorator): Draft | undefined {
    const options = apiOptions(this.context, use);
    if (!options)
      return this.warn(use, "has options that are not a constant, so they are not read", "write them in place");
    let draft = start;
    const { example, ...others } = options;
    for (const [option, value] of Object.entries(others)) {
      const requirement = apiRequirement(option, value);
      const isRestated =
        option === "default"
          ? isJsonArgument(value) && canonicalText(value) === canonicalText(this.initial)
          : option === "description" && isText(value);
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
  return uses.length === 0 ? draft : new FieldDecorators(context, uses, site, undefined).apply(draft);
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

/** A class's field with what its decorators add: a description, limits, and whether it may be left out. */
export function withDecorators(context: ReadContext, owner: ts.Type, member: ObjectMember): ObjectMember {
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
  const isDemanded = needsValue && has("IsDefined", "IsNotEmpty");
  const refusesAbsence =
    needsValue && !isDemanded && validators.find(({ name }) => !KINDS[name] && translateValidator(name, []));
  const initial = initializer && defaultValueOf(context.checker, initializer)?.value;
  return {
    ...member,
    ...(isAsDeclared && has("IsOptional") && { optional: true }),
    ...(isDemanded && { optional: false, type: context.checker.getNonNullableType(member.type) }),
    docs: withApiDescription(context, member, uses.find(isApiProperty)),
    narrow: (draft, site) => {
      const field = new FieldDecorators(context, uses, site, initial);
      if (refusesAbsence)
        field.warn(
          refusesAbsence,
          "refuses a missing value, but the `?` lets the model leave it out",
          "add @IsOptional(), or remove the `?`",
        );
      return field.apply(draft);
    },
  };
}
