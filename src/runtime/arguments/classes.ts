// Arguments whose class has decorators: the user's own class-transformer makes the instance, and class-validator judges it.
import { propertiesOf } from "../../schema/members.js";
import { keyOrIndex } from "../../schema/pointer.js";
import type { ClassUse, Schema } from "../../schema/schema.js";
import { getOwn, isContainer, setOwn } from "../../support/json.js";
import { Checker } from "../../validate/check-value.js";
import { IssueList, type Path, shorten } from "../../validate/issue.js";
import { mapValue } from "../../validate/map-value.js";
import { failure, invalidArguments } from "../call/failure.js";
import type { BoundTool } from "../toolset/handlers.js";
import { lower, nativeKindOf } from "./natives.js";
import { reviving } from "./revive.js";
import { type Checking, type Decoded, LONGEST_ISSUE, STILL_PENDING, type Validated } from "./user-schemas.js";

type Fields = Record<string, unknown>;
type Constructor = new () => Fields;

interface ValidationError {
  property: string;
  value?: unknown;
  constraints?: Record<string, string>;
  children?: ValidationError[];
}

/** What a generated module imports from the two libraries. Either may be missing. */
interface Libraries {
  plainToInstance?(Class: Constructor, plain: object, options: object): Fields;
  validate?(instance: object, options: object): Promise<ValidationError[]>;
  validateSync?(instance: object, options: object): ValidationError[];
  getMetadataStorage?(): {
    getTargetValidationMetadatas(Class: unknown, schema: string, always: boolean, strict: boolean): Fields[];
    getTargetValidatorConstraints(constraint: unknown): { async: boolean }[];
  };
}

/** Puts the library's instances together with the defaults and native values that toolgen makes. */
class Instances {
  /** Those that no outer instance has made, and so that nothing else is sure to validate. */
  readonly made: { instance: Fields; use: ClassUse; path: Path }[] = [];
  readonly all: object[] = [];
  private readonly shapes = new Map<unknown, Schema>();

  constructor(private readonly imports: Libraries & Fields) {}

  build(sent: unknown, checker: Checker): Fields {
    const revive = reviving();
    const { value } = mapValue(sent, checker, (part, place, walk) => {
      const revived = revive(part, place, walk);
      const shape = place.parts.find((one) => one["x-toolgen-class"]);
      if (shape && isContainer(revived)) this.shapes.set(revived, shape);
      return revived;
    });
    return this.merge(sent, sent, value, undefined) as Fields;
  }

  private instantiate(plain: Fields, use: ClassUse, path: Path): Fields {
    const Class = this.imports[use.name] as Constructor;
    const own = Object.fromEntries(Object.entries(plain).filter(([key]) => use.keys?.includes(key) ?? true));
    const instance =
      this.imports.plainToInstance?.(Class, own, { exposeUnsetFields: false }) ?? Object.assign(new Class(), own);
    for (const key of Object.keys(plain)) if (!Object.hasOwn(own, key)) setOwn(instance, key, plain[key]);
    this.made.push({ instance, use, path });
    return instance;
  }

  /** `given` is what the library has made of `sent`, and `revived` what toolgen has. Where it changed a value, it wins. */
  private merge(given: unknown, sent: unknown, revived: unknown, path: Path): unknown {
    if (!isContainer(given) || !isContainer(sent)) return given === sent ? revived : given;
    const shape = this.shapes.get(revived);
    const use = shape?.["x-toolgen-class"];
    const isPlain = Object.getPrototypeOf(given) === Object.prototype;
    const value = (use && isPlain ? this.instantiate(given as Fields, use, path) : given) as Fields;
    if (nativeKindOf(value)) return value;
    const kind = nativeKindOf(revived);
    const members = (kind ? lower(revived, path) : revived) as Fields;
    for (const key of Object.keys(members)) {
      const at = { parent: path, key: Array.isArray(sent) ? Number(key) : key };
      const [before, now] = [getOwn(sent as Fields, key), getOwn(value, key)];
      // class-transformer drops a record's key if every object has a method of that name.
      if (now === undefined && (before === undefined || (!use && key in Object.prototype)))
        setOwn(value, key, this.merge(members[key], members[key], members[key], at));
      else if (now !== undefined) setOwn(value, key, this.merge(now, before, members[key], at));
    }
    if (shape && use) {
      this.all.push(value);
      // In an update, what was left out must stay as it is.
      const isUnasked = (key: string): boolean =>
        value[key] === undefined ||
        (use.keys && !Object.hasOwn(propertiesOf(shape), key)) ||
        !!use.unfilled?.includes(key);
      for (const key of Object.keys(value)) if (!Object.hasOwn(members, key) && isUnasked(key)) delete value[key];
    }
    return kind === "Set" ? new Set(Object.values(value)) : kind === "Map" ? new Map(Object.entries(value)) : value;
  }
}

function addErrors(errors: readonly ValidationError[], parent: Path, issues: IssueList, told: Set<string>): void {
  for (const { property, value, constraints = {}, children = [] } of errors) {
    const path = { parent, key: keyOrIndex(property) };
    for (const [kind, message] of Object.entries(constraints)) {
      // The text has been checked as a date, and made into the Date that the field's type asks for.
      if (nativeKindOf(value) === "Date" && /^is(?:DateString|Iso8601)$/.test(kind)) continue;
      // An instance inside another may be validated twice.
      const id = JSON.stringify([path, kind]);
      if (!told.has(id) && told.add(id))
        issues.add(path, kind, () => shorten(message || `fails the rule ${kind}`, LONGEST_ISSUE));
    }
    addErrors(children, path, issues, told);
  }
}

function hasAsyncRule({ getMetadataStorage }: Libraries, instance: object): boolean {
  const storage = getMetadataStorage?.();
  const rules = storage?.getTargetValidationMetadatas(instance.constructor, "", false, false) ?? [];
  return rules.some(({ constraintCls }) =>
    storage?.getTargetValidatorConstraints(constraintCls).some((one) => one.async),
  );
}

/** Takes valid JSON to what the handler gets. It throws, or rejects, with whatever a user's decorator throws. */
export function applyClasses(
  { name, input, fixed, imports = {} }: BoundTool,
  decoded: Decoded,
  mayWait: boolean,
): Checking {
  const libraries: Libraries = imports;
  const instances = new Instances(imports);
  const value = instances.build(decoded.value, new Checker(fixed?.input ?? input));
  const { made } = instances;
  const finish = (results: (ValidationError[] | undefined)[]): Validated => {
    const [issues, told] = [new IssueList(), new Set<string>()];
    for (const [at, { instance, use, path }] of made.entries()) {
      const counts = ({ property }: ValidationError): boolean =>
        !use.keys ||
        (use.keys.includes(property) && (instance[property] !== undefined || !use.unfilled?.includes(property)));
      addErrors(results[at]?.filter(counts) ?? [], path, issues, told);
    }
    return told.size > 0 ? invalidArguments(name, issues.toArray()) : { ...decoded, value };
  };
  // As in Nest's ValidationPipe, a class with no rules is no fault.
  const optionsFor = ({ keys, unfilled }: ClassUse): object => ({
    forbidUnknownValues: false,
    skipUndefinedProperties: keys?.every((key) => unfilled?.includes(key)),
  });
  if (mayWait)
    return Promise.all(made.map(({ instance, use }) => libraries.validate?.(instance, optionsFor(use)))).then(finish);
  if (instances.all.some((instance) => hasAsyncRule(libraries, instance)))
    return failure("handler-error", STILL_PENDING);
  return finish(made.map(({ instance, use }) => libraries.validateSync?.(instance, optionsFor(use))));
}
