import Module from "node:module";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MessageChannel } from "node:worker_threads";
import { register as registerRequire } from "tsx/cjs/api";
import { register as registerImport } from "tsx/esm/api";
import { attempt, isInstalled } from "../disk/files.js";
import { isObject } from "../support/json.js";

/** `import()` as if it were written in `file`. Node has no stable way to name the importing module. */
function importFrom(file: string, specifier: string): Promise<Record<string, unknown>> {
  const module = new Module(file) as Module & { _compile(code: string, file: string): void };
  module._compile("module.exports = (specifier) => import(specifier);", file);
  return module.exports(specifier);
}

/** What a module exports under a path such as `["api", "search"]`. */
export function exportAt(exports: unknown, path: readonly string[]): unknown {
  return path.reduce((holder, key) => (holder as Record<string, unknown> | undefined)?.[key], exports);
}

/** Imports TypeScript into one module graph, and remembers which files that took. */
export class Importer {
  private readonly seen = new Set<string>();
  private unregister: (() => Promise<void>) | undefined;

  constructor() {
    // Records what require() loads. `require.cache` will not do: it drops a module that threw, which must be watched.
    const prototype = Module.prototype as unknown as { load(file: string): void };
    const { load } = prototype;
    const { seen } = this;
    prototype.load = function (this: unknown, file: string): void {
      seen.add(file);
      load.call(this, file);
    };
  }

  /** Compiles what is imported from now on with this tsconfig. */
  async useTsconfig(tsconfig: string | undefined): Promise<void> {
    await this.unregister?.();
    // The hook for require() takes its tsconfig only from the environment, which handlers should find as it was.
    const { TSX_TSCONFIG_PATH: before } = process.env;
    if (tsconfig !== undefined) process.env.TSX_TSCONFIG_PATH = tsconfig;
    // tsx takes a `?` in a path for the start of a query, and its hook for require() then finds no file at all.
    const hasQuestionMark = (tsconfig ?? process.cwd()).includes("?");
    const unregisterRequire = hasQuestionMark ? undefined : registerRequire();
    if (before === undefined) delete process.env.TSX_TSCONFIG_PATH;
    else process.env.TSX_TSCONFIG_PATH = before;

    const onImport = (url: string): void => {
      if (url.startsWith("file:")) this.seen.add(fileURLToPath(url));
    };
    const unregisterImport = registerImport({ tsconfig: tsconfig ?? false, onImport });
    if (hasQuestionMark) {
      const { port1, port2 } = new MessageChannel();
      port1.on("message", onImport).unref();
      Module.register(new URL("../loader/hooks-worker.js", import.meta.url), { data: port2, transferList: [port2] });
    }
    this.unregister = async () => {
      // This waits on a message port that does not keep the process alive. The IPC channel to the parent does.
      await unregisterImport();
      unregisterRequire?.();
    };
  }

  /** A module's exports, whether it is an ES module or CommonJS. With `specifier`, those of a package that it imports. */
  async exportsOf(from: string, specifier?: string): Promise<Record<string, unknown>> {
    const namespace: Record<string, unknown> = await (specifier === undefined
      ? import(pathToFileURL(from).href)
      : importFrom(from, specifier));
    const file =
      specifier === undefined ? from : (attempt(() => Module.createRequire(from).resolve(specifier)) ?? from);
    // Node guesses a CommonJS module's named exports, and misses some; the whole object is the default export.
    const required = Module.createRequire(file).cache[file]?.exports;
    const isCommonJs = required !== undefined && required === namespace.default;
    if (!isCommonJs) return namespace;
    return isObject(required) && required.__esModule ? required : { ...required, default: required };
  }

  /** The project's own modules that were loaded or tried. */
  async files(): Promise<string[]> {
    return (await this.allFiles()).filter((file) => !isInstalled(file));
  }

  async allFiles(): Promise<string[]> {
    // On Node 20, `onImport` is called by a message from the loader's thread, which may arrive after the import ends.
    await nextTurn();
    await nextTurn();
    return [...this.seen];
  }
}
