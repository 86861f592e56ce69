import "reflect-metadata";

const MARKED = Symbol.for("toolgen.methods");

/** Records a decorated method on its holder: the prototype, or the class for a static method. */
export function markMethod(holder: object, name: string): void {
  const names: Set<string> | undefined = Reflect.getOwnMetadata(MARKED, holder);
  if (names) names.add(name);
  else Reflect.defineMetadata(MARKED, new Set([name]), holder);
}

/** The decorated methods of an instance, or the static ones of a class, inherited ones included. */
export function markedMethods(owner: object): Set<string> {
  const names = new Set<string>();
  for (let holder: object | null = owner; holder; holder = Object.getPrototypeOf(holder)) {
    for (const name of Reflect.getOwnMetadata(MARKED, holder) ?? []) names.add(name);
  }
  return names;
}
