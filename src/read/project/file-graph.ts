import path from "node:path";
import { isInstalled, ts } from "../typescript.js";
import { libFileOf } from "./compiler-options.js";
import { importsOf, referencesIn } from "./imports.js";
import type { Resolver } from "./resolver.js";

/** A `/// <reference path>` may leave its extension out. */
const REFERENCE_ENDINGS = ["", ".ts", ".tsx", ".d.ts"];

/** Every file that the whole program would hold, found by scanning imports. Packages are walked only on request. */
export class FileGraph {
  /** The project's own files: those given, and those they import. */
  readonly own = new Set<string>();
  /** Libraries that `/// <reference lib>` adds, among the files walked so far. */
  readonly libs = new Set<string>();
  private readonly packageEntries = new Set<string>();
  private readonly typePackages: { name: string; from: string }[] = [];
  private packages: Set<string> | undefined;

  constructor(
    private readonly resolver: Resolver,
    roots: readonly string[],
  ) {
    this.add(roots);
  }

  add(roots: readonly string[]): void {
    const pending: string[] = [];
    const addOwn = (file: string): unknown => this.own.has(file) || (this.own.add(file) && pending.push(file));
    roots.forEach(addOwn);
    for (const file of pending)
      this.follow(file, (next, external) => (external ? this.packageEntries.add(next) : addOwn(next)));
  }

  /** The files of every package that the program reaches, `@types` packages included. */
  packageFiles(): Set<string> {
    if (this.packages) return this.packages;
    const { options, host, config } = this.resolver;
    const from = path.posix.join(config.folder, "tsconfig.ts");
    for (const name of ts.getAutomaticTypeDirectiveNames(options, host)) this.typePackages.push({ name, from });
    const files = new Set(this.packageEntries);
    const add = (file: string | undefined): unknown => file === undefined || this.own.has(file) || files.add(file);
    const addTypePackages = (): void => {
      for (const { name, from } of this.typePackages.splice(0)) add(this.resolver.resolveTypes(name, from));
    };
    addTypePackages();
    for (const file of files) {
      this.follow(file, add);
      addTypePackages();
    }
    this.packages = files;
    return files;
  }

  private follow(file: string, reach: (file: string, external: boolean) => void): void {
    const { disk } = this.resolver;
    const folder = path.posix.dirname(file);
    const references = disk.scan(file, referencesIn);
    for (const { fileName: name } of references?.typeReferenceDirectives ?? [])
      this.typePackages.push({ name, from: file });
    for (const reference of references?.libReferenceDirectives ?? []) this.libs.add(libFileOf(reference));
    for (const { fileName } of references?.referencedFiles ?? []) {
      const stem = path.posix.join(folder, fileName);
      const named = REFERENCE_ENDINGS.map((ending) => stem + ending).find((name) => disk.kind(name) === "file");
      if (named) reach(named, isInstalled(named));
    }
    for (const { specifier, mode } of importsOf(this.resolver, file)) {
      if (specifier.startsWith("node:") || this.namesOwnFile(folder, specifier)) continue;
      const found = this.resolver.resolve(specifier, file, mode);
      if (!found || found.extension === ".json") continue;
      reach(found.resolvedFileName, found.isExternalLibraryImport === true || isInstalled(found.resolvedFileName));
    }
  }

  /** Most imports name a file that is already known, which this tells without a look at the disk. */
  private namesOwnFile(folder: string, specifier: string): boolean {
    if (!specifier.startsWith(".")) return false;
    const stem = path.posix.join(folder, specifier).replace(/\.[jt]sx?$/, "");
    return this.own.has(`${stem}.ts`) || this.own.has(`${stem}.tsx`);
  }
}
