// What class-transformer's decorators say about the instances in a result. Its `instanceToPlain` is of no use here: it
// sends the excluded fields of a Map's values, ignores `toJSON` and calls functions. So its registry is asked instead.
import { getOrInsert } from "../../support/groups.js";
import { getOwn, isContainer } from "../../support/json.js";

const CLASS_TO_PLAIN = 1;

type Grouped = { options?: { groups?: string[] } };

export interface TransformerStorage {
  getStrategy(Class: unknown): string;
  getExcludedProperties(Class: unknown, direction: number): string[];
  getExposedProperties(Class: unknown, direction: number): string[];
  findTypeMetadata(Class: unknown, key: string): { typeFunction?(given: object): unknown } | undefined;
  findExposeMetadata(Class: unknown, key: string): Grouped | undefined;
  findTransformMetadatas(
    Class: unknown,
    key: string,
    direction: number,
  ): (Grouped & { transformFn(given: object): unknown })[];
}

/** The registry among a tool's imports, if its project uses class-transformer. */
export const storageIn = (imports: Record<string, unknown> | undefined): TransformerStorage | undefined =>
  imports?.defaultMetadataStorage as TransformerStorage | undefined;

/** A call belongs to no group. */
const isGrouped = (use: Grouped | undefined): boolean => Boolean(use?.options?.groups?.length);

/** Whether a class's decorators exclude a field, in every group. */
export function excluderOf(storage: TransformerStorage, Class: unknown): (key: string) => boolean {
  const excluded = storage.getExcludedProperties(Class, CLASS_TO_PLAIN);
  const exposed = storage.getStrategy(Class) === "excludeAll" && storage.getExposedProperties(Class, CLASS_TO_PLAIN);
  return (key) => excluded.includes(key) || (exposed && !exposed.includes(key));
}

/** The excluded fields of plain copies that were made without regard to their class. */
export const withheldKeys = new WeakMap<object, readonly string[]>();

const sameCopies = new WeakSet<object>();

/** Each copy of class-transformer has a registry of its own, and a bundler may give the decorators another copy. */
export function refuseOtherCopy({ defaultMetadataStorage, Exclude }: Record<string, unknown>): void {
  if (!defaultMetadataStorage || sameCopies.has(defaultMetadataStorage)) return;
  class Probe {}
  (Exclude as () => (target: object, key: string) => void)()(Probe.prototype, "key");
  if ((defaultMetadataStorage as TransformerStorage).getExcludedProperties(Probe, CLASS_TO_PLAIN).length > 0)
    return void sameCopies.add(defaultMetadataStorage);
  throw new Error(
    'The bundle has two builds of class-transformer, so @Exclude would not hold. Mark the package as external, or alias it to "class-transformer/cjs".',
  );
}

export class Exclusions {
  /** What an instance's `toJSON` gave stands for that instance. */
  private readonly instances = new WeakMap<object, object>();
  /** `@Type` names the class of a plain object. */
  private readonly classes = new WeakMap<object, object>();
  private readonly listedKeys: ReadonlySet<string>;
  private readonly hidden = new Map<unknown, (key: string) => boolean>();

  /** Modules of formats 1 and 2 have no registry, and list the excluded fields by their class's name. */
  constructor(
    private readonly storage: TransformerStorage | undefined,
    private readonly byName: Readonly<Record<string, readonly string[]>> = {},
  ) {
    this.listedKeys = new Set(Object.values(byName).flat());
  }

  addSerialised(value: unknown, instance: object): void {
    if (isContainer(value)) this.instances.set(value, instance);
  }

  private hides(Class: { name: string }, key: string): boolean {
    const { storage } = this;
    return getOrInsert(this.hidden, Class, () => {
      if (!storage) return (one) => getOwn(this.byName, Class.name)?.includes(one) === true;
      const excludes = excluderOf(storage, Class);
      return (one) => excludes(one) || isGrouped(storage.findExposeMetadata(Class, one));
    })(key);
  }

  /** The object to read a field from. Undefined if the field is left out. */
  holderOf(object: Record<string, unknown>, key: string, isDeclared: boolean): object | undefined {
    const { storage } = this;
    if (withheldKeys.get(object)?.includes(key)) return undefined;
    const obj = (this.instances.get(object) ?? object) as Record<string, unknown>;
    const own = Object.getPrototypeOf(obj)?.constructor;
    const Class = own && own !== Object ? own : this.classes.get(obj);
    if (!Class) return object;
    // A subclass or a minifier changes a class's name.
    if (this.hides(Class, key) || (!isDeclared && this.listedKeys.has(key))) return undefined;
    const Inner = storage?.findTypeMetadata(Class, key)?.typeFunction?.({ newObject: {}, object: obj, property: key });
    for (const part of Inner ? [object[key]].flat() : [])
      if (isContainer(part)) this.classes.set(part, Inner as object);
    const transforms = storage?.findTransformMetadatas(Class, key, CLASS_TO_PLAIN).filter((one) => !isGrouped(one));
    if (!transforms?.length || object[key] === undefined) return object;
    const given = { key, obj, type: CLASS_TO_PLAIN, options: {} };
    return {
      // As a getter, a transform that throws costs only its own field.
      get [key](): unknown {
        // A `toJSON` that gave another value has done the transforming itself.
        if (obj !== object && JSON.stringify(object[key]) !== JSON.stringify(obj[key])) return object[key];
        return transforms.reduce((value, { transformFn }) => transformFn({ ...given, value }), obj[key]);
      },
    };
  }
}
