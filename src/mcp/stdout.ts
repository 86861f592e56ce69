import childProcess, { type StdioOptions } from "node:child_process";
import { syncBuiltinESMExports } from "node:module";
import { isObject } from "../support/json.js";

export interface DivertedStdout {
  /** The only way left to reach standard output. */
  write(text: string | Uint8Array, done?: () => void): boolean;
  restore(): void;
}

/** The same options, except that the program writes to our stderr in place of our stdout, and cannot read our stdin. */
function awayFromProtocol(argument: unknown): unknown {
  const given = isObject(argument) ? (argument.stdio as StdioOptions | undefined) : undefined;
  const streams = given === "inherit" ? [0, 1, 2] : given;
  if (!Array.isArray(streams)) return argument;
  const stdio = streams.map((stream, at) => {
    const fd = stream === "inherit" ? at : isObject(stream) ? stream.fd : stream;
    return fd === 0 ? "ignore" : fd === 1 ? 2 : stream;
  });
  return { ...(argument as object), stdio };
}

/**
 * Sends to stderr what is written to `process.stdout`, or by a program that inherits it, so that it cannot corrupt the
 * protocol. Node cannot point a descriptor elsewhere, so this wraps the four functions through which it starts programs.
 */
export function divertStdout(): DivertedStdout {
  const { stdout, stderr } = process;
  const write = stdout.write.bind(stdout);
  const undo: (() => void)[] = [];
  function wrap(
    owner: object,
    key: string,
    call: (original: () => unknown, self: unknown, args: unknown[]) => unknown,
  ): void {
    const original = Reflect.get(owner, key);
    Reflect.set(owner, key, new Proxy(original, { apply: call }));
    undo.push(() => Reflect.set(owner, key, original));
    syncBuiltinESMExports();
  }
  // After `false`, the writer would wait for a "drain" event that only stderr emits.
  wrap(stdout, "write", (_original, _self, args) => Reflect.apply(stderr.write, stderr, args) || true);
  for (const key of ["spawn", "spawnSync", "execSync", "execFileSync"]) {
    const owner = key === "spawn" ? childProcess.ChildProcess.prototype : childProcess;
    wrap(owner, key, (original, self, args) => Reflect.apply(original, self, args.map(awayFromProtocol)));
  }
  return { write, restore: () => [...undo, syncBuiltinESMExports].forEach((step) => void step()) };
}
