// TypeScript's own libraries, cut down to the declarations that are named. `RequestInit` needs 1% of the DOM's.
import { addTo, getOrInsert } from "../../support/groups.js";
import { libFileOf } from "../project/compiler-options.js";
import { LIB_FOLDER, readLibFile } from "../typescript.js";

export type Meaning = "type" | "value";

/** What the checker itself looks up, to type literals, loops, `await` and the like. */
const KNOWN_TO_CHECKER =
  `Array ReadonlyArray Boolean Number BigInt String Symbol SymbolConstructor Object Function CallableFunction NewableFunction
  IArguments RegExp TemplateStringsArray ThisType Promise PromiseLike PromiseConstructorLike Awaited Extract NonNullable Omit
  Record NoInfer Iterable Iterator IterableIterator IteratorObject Generator AsyncIterable AsyncIterator
  AsyncIterableIterator AsyncIteratorObject AsyncGenerator ImportMeta Disposable AsyncDisposable`.split(/\s+/);

/** The libraries are generated and regular, so patterns are enough to find their statements and what those name. */
const BRACE_OR_STATEMENT = /[{}]|\b(?:interface|type|declare (?:abstract )?(\w+)) ([\w$]+)/g;
const NAME_IN_USE = /typeof ([\w$]+)|\b([A-Z][\w$]*)/g;

interface Library {
  references: string[];
  statements: string[];
  /** The positions in `statements`, under keys such as "type Blob" and "value Blob". */
  declared: Map<string, number[]>;
}

const libraries = new Map<string, Library>();

export function libraryOf(name: string): Library {
  return getOrInsert(libraries, name, () => {
    const whole = readLibFile(`${LIB_FOLDER}/${name}`) ?? "";
    const references = [...whole.matchAll(/^\/\/\/ <reference lib="(.*?)"/gm)].map(([, lib = ""]) => libFileOf(lib));
    const text = whole.replace(/\/\*[\s\S]*?\*\/|^\/\/.*/gm, "");
    // A library that is a module has its globals in a block, and is small.
    const isModule = /\bexport ?\{\}/.test(text);
    const [starts, declared] = [isModule ? [0] : [], new Map<string, number[]>()];
    let depth = 0;
    for (const { 0: token, 1: keyword, 2: declaredName, index } of text.matchAll(BRACE_OR_STATEMENT)) {
      if (declaredName === undefined) depth += token === "{" ? 1 : -1;
      else if (depth === 0 || isModule) {
        if (!isModule) starts.push(index);
        const isValue = keyword !== undefined && keyword !== "type";
        if (isValue) addTo(declared, `value ${declaredName}`, starts.length - 1);
        if (!isValue || keyword === "namespace" || keyword === "class")
          addTo(declared, `type ${declaredName}`, starts.length - 1);
      }
    }
    return { references, declared, statements: starts.map((start, at) => text.slice(start, starts[at + 1])) };
  });
}

/** The part of some libraries that a set of names leads to. */
export class NamedLibraries {
  /** The names that were followed and that ECMAScript's own library declares. */
  readonly builtIns = new Set<string>();
  private readonly taken = new Map<string, Set<number>>();
  private readonly followed = new Set<string>();

  /** `hosts` gives the DOM or worker libraries. They are not read until a name is not ECMAScript's. */
  constructor(
    standard: string,
    private readonly hosts: () => string[],
  ) {
    this.open(standard);
    for (const name of KNOWN_TO_CHECKER) this.add(name, "type");
    for (const name of ["Symbol", "Promise"]) this.add(name, "value");
  }

  /** With `isShallow` only the declaration's existence matters, and not what it names. */
  add(name: string, meaning: Meaning, isShallow = false): void {
    const key = `${meaning} ${name}`;
    if (this.followed.has(key)) return;
    if (!isShallow) this.followed.add(key);
    for (const [lib, taken] of this.taken) {
      const { declared, statements } = libraryOf(lib);
      for (const at of declared.get(key) ?? []) {
        taken.add(at);
        if (lib.startsWith("lib.es") && name !== "ImportMeta") this.builtIns.add(name);
        for (const [, value, type] of isShallow ? [] : (statements[at] ?? "").matchAll(NAME_IN_USE))
          this.add(value ?? type ?? "", value ? "value" : "type");
      }
    }
  }

  /** For a name in the user's code or a package's. */
  addUsed(name: string, meaning: Meaning, isShallow = false): void {
    const isStandard = [...this.taken.keys()].some(
      (lib) => lib.startsWith("lib.es") && libraryOf(lib).declared.has(`${meaning} ${name}`),
    );
    const unopened = isStandard && name !== "ImportMeta" ? [] : this.hosts().filter((lib) => !this.taken.has(lib));
    for (const lib of unopened) this.open(lib);
    // A host adds to some of ECMAScript's own types.
    const earlier = unopened.length > 0 ? [...this.followed] : [];
    if (earlier.length > 0) this.followed.clear();
    for (const [was, other = ""] of earlier.map((key) => key.split(" "))) this.add(other, was as Meaning);
    this.add(name, meaning, isShallow);
  }

  /** The text of each library that has a part. */
  texts(): [name: string, text: string][] {
    return [...this.taken].flatMap(([lib, taken]) =>
      taken.size > 0
        ? [
            [
              lib,
              libraryOf(lib)
                .statements.filter((_, at) => taken.has(at))
                .join("\n"),
            ],
          ]
        : [],
    );
  }

  private open(lib: string): void {
    if (this.taken.has(lib)) return;
    this.taken.set(lib, new Set());
    for (const reference of libraryOf(lib).references) this.open(reference);
  }
}
