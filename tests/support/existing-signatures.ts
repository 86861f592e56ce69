// A project whose signatures were not written for toolgen, and the code that calls them through a module.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { generate } from "../../src/compiler.js";
import { strictest } from "./handler-kinds.js";
import { makeProject, tsc, writeFiles } from "./project.js";

const tools = `
  export interface User { id: string; can(action: string): boolean }
  /**
   * Renames a file.
   * @tool
   * @param user - @inject
   * @param locale - The caller's language. @inject
   */
  export function rename(user: User, { to }: { to: string }, locale = "en", signal?: AbortSignal): string {
    return [user.id, to, locale, signal?.aborted].join();
  }

  /** Waits for ever. @tool */
  export function wait(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => signal.addEventListener("abort", () => resolve(void events.push("aborted"))));
  }

  export async function createNotes(notes: string[]) {
    /** Counts the notes. @tool */
    const count = (): number => notes.length;
    return {
      count,
      prefix: "> ",
      /** Saves a note. @tool */
      add(text: string): string[] { notes.push(this.prefix + text); return notes; },
      admin: { /** Removes all notes. @tool */ clear(): void { notes.length = 0; } },
    };
  }

  const made = { hello: (name: string): string => "Hello " + name, bye: (): string => "Bye" };
  /** Greets a person. @tool */
  export const { hello: greet } = made;
  export const { /** Takes leave. @tool */ bye, hello } = made;

  /** Picks a field. @tool */
  export function pick<Row extends object = { id: number }, Key extends keyof Row = keyof Row>(row: Row, key: Key): Row[Key] {
    return row[key];
  }
  /** Gives its argument back. @tool */
  export function echo<Args = { text: string }>(args: Args): Args { return args; }

  export const events: string[] = [];
  /** Builds a report. @tool */
  export async function* build(): AsyncGenerator<{ state: string }> {
    for (const state of ["working", "done"]) yield { state, secret: 1 } as { state: string };
  }
  /** Copies files. @tool */
  export async function* copy(files: number) {
    try {
      yield "starting";
      for (let progress = 2; progress <= files; progress++) {
        if (progress === 13) throw new Error("Unlucky.");
        yield { progress, total: files };
      }
      return { at: new Date(0) };
    } finally {
      events.push("closed");
    }
  }
`;

const main = `
  import { createTools, type ToolInputs, type ToolResults } from "./tools.gen.js";
  import { createNotes, type User } from "./tools.js";
  export { createTools } from "./tools.gen.js";
  export { createNotes, events } from "./tools.js";

  type Same<A, B> = [A, B] extends [B, A] ? true : false;
  export const checks: [
    Same<ToolInputs["rename"], { to: string }>,
    Same<ToolInputs["add"], { text: string }>,
    Same<keyof ToolInputs["echo"], "text">,
    Same<ToolResults["add"], string[]>,
    Same<ToolResults["build"], { state: string }[]>,
    Same<ToolResults["copy"], { at: string }>,
  ] = [true, true, true, true, true, true];

  export async function neverRun(user: User): Promise<void> {
    // @ts-expect-error no services
    createTools();
    // @ts-expect-error not awaited
    createTools({ services: { createNotes: createNotes([]) } });
    const tools = createTools({ services: { createNotes: await createNotes([]) } });
    await tools.call("rename", {}, { data: { user } });
    // @ts-expect-error no user
    await tools.call("rename", {}, { data: { locale: "de" } });
    // @ts-expect-error the wrong type
    await tools.call("rename", {}, { data: { user: "ann" } });
  }
`;

const compilerOptions = { ...strictest, module: "nodenext", skipLibCheck: true };

async function withModule(files) {
  const cwd = makeProject({ ...files, "tsconfig.json": { compilerOptions, include: ["src"] } });
  expect(await generate({ cwd, cache: false, module: "src/tools.gen.ts" })).toMatchObject({ ok: true });
  return cwd;
}

/** Compiles the project with one major version of TypeScript, and gives its folder and its exports. */
export async function buildExistingSignatures(major) {
  const cwd = await withModule({ "src/tools.ts": tools, "src/main.ts": main });
  expect(await tsc(major, [], { cwd })).toMatchObject({ stdout: "", code: 0 });
  return { cwd, ...(await import(pathToFileURL(path.join(cwd, "out/main.js")).href)) };
}

/** Parameters before and after an edit. A row without the second must go on compiling. */
const EDITS = [
  ["a: string, b: number", "b: number, a: string"],
  ["a: string", "a: string, b: string"],
  ["a: string, b: string", "a: string"],
  ["", "a: string"],
  ["a?: string", "a: string"],
  ["a: Date", "a: string"],
  ["a: string[], b: 1", "a: number[], b: 1"],
  ["a: { id: string }", "a: { id: number }"],
  ["a: { id: string }", "a: { id: string; owner: string }"],
  ["a: { id: string }", "a: { key: string }"],
  ["a: string, b: AbortSignal", "b: AbortSignal, a: string"],
  ["a: Kind, b: Brand, c: `x-${string}`, d: bigint | null, e: readonly [1, Kind], f: Set<URL>"],
  ["a = 1, b: string, c?: unknown, ...d: Kind[]"],
  ["a: Row, b?: Partial<Row> & { more?: 1 }, c?: Record<string, Row>, d?: Row | { other: true } | null"],
  ['a: { "b-c": 1 }, d: { [key: string]: number; e: number }, f: {}, g: object, h: any, i: Iterable<Row>'],
  ["{ a = 1, b }: { a?: number; b: string | undefined } = { b: undefined }"],
  ["...a: [string, number]"],
];

export async function expectStaleModuleNotToCompile(major) {
  const source = (column) => `
    export enum Kind { A = "a", B = 1 }
    type Brand = string & { __brand: 1 };
    export class Row { private secret = 1; readonly at?: Date; kinds: Kind[] = []; reveal(): number { return this.secret; } }
    ${EDITS.map((row, at) => `/** Does job ${at}. @tool */ export function f${at}(${row[column] ?? row[0]}): void {}`).join("\n")}`;
  const cwd = await withModule({ "src/tools.ts": source(0) });
  const compile = () => tsc(major, ["--noEmit", "--noUnusedParameters", "false"], { cwd });
  expect(await compile()).toMatchObject({ stdout: "", code: 0 });
  writeFiles(cwd, { "src/tools.ts": source(1) });
  const { stdout } = await compile();
  const stale = EDITS.filter((row) => row[1] !== undefined);
  expect(stdout.match(/parameters have changed: run toolgen gen/g)).toHaveLength(stale.length);
}
