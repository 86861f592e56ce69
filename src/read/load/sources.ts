import { getOrInsert } from "../../support/groups.js";
import { compareText } from "../../support/json.js";
import type { Resolver } from "../project/resolver.js";
import {
  FileNotFoundError,
  type FileSystemHost,
  importLiteralsOf,
  isDeclarationFile,
  isInstalled,
  isJavaScript,
  isLibFile,
  LIB_FOLDER,
  libraryRank,
  orderFiles,
  Project,
  type ResolutionHost,
  restoreText,
  type SourceFile,
  type ts,
} from "../typescript.js";

const TYPE_TAGS =
  /^(?:param|arg|argument|prop|property|returns?|type|typedef|callback|template|this|overload|import|satisfies|enum|class|constructor|extends|augments|implements|private|protected|public|readonly)$/;

/** The root of a whole load. It names the files in the order that the user's compiler meets them. */
const ENTRY = `${LIB_FOLDER}/lib.entry.d.ts`;

/** Options that say where files are. Our resolver applies them, so that projects in different folders can share the rest. */
const LOCATING_OPTIONS =
  /^(?:configFilePath|paths|pathsBasePath|baseUrl|typeRoots|rootDirs|outFile|tsBuildInfoFile|\w+Dir)$/;

/** A text of the same length that differs only inside comments, which toolgen reads from the real text. */
function textToParse(file: string, text: string): string {
  // Parsing the JSDoc of a package takes longer than parsing its types.
  if (isDeclarationFile(file)) return text.replace(/^([ \t]*\/\*)\*(?!\/)/gm, "$1 ");
  if (!isJavaScript(file)) return text;
  // The compiler ends a `@typedef` at the first tag that it does not know, and drops the properties after it.
  const hide = (tag: string, name: string): string => (TYPE_TAGS.test(name) ? tag : `_${name}`);
  return text.replace(/\/\*\*[\s\S]*?\*\//g, (comment) =>
    /@(?:param|prop)/.test(comment) ? comment.replace(/(?<=[\s*])@(\w+)/g, hide) : comment,
  );
}

/** Of two identical types the checker keeps that of the earlier file, so every load needs one order. Packages come first. */
function compareFiles(a: string, b: string): number {
  if (isLibFile(a) || isLibFile(b))
    return Number(isLibFile(b)) - Number(isLibFile(a)) || libraryRank(a) - libraryRank(b);
  return Number(isInstalled(b)) - Number(isInstalled(a)) || compareText(a, b);
}

/** A ts-morph project that reads through `Disk`, so that all it looks at is recorded, and resolves imports as we do. */
class ProjectOnDisk {
  readonly project: Project;
  /** The compiler also asks for the files of its last program, which the next may not hold. */
  readonly filesRead = new Set<string>();

  constructor(
    public resolver: Resolver,
    compilerOptions: ts.CompilerOptions,
  ) {
    // All that ts-morph asks of a file system while nothing is saved.
    const fileSystem: Partial<FileSystemHost> = {
      isCaseSensitive: () => true,
      getCurrentDirectory: () => "/",
      fileExistsSync: (file) => !isLibFile(file) && this.resolver.disk.kind(file) === "file",
      directoryExistsSync: (folder) => this.resolver.disk.kind(folder) === "folder",
      realpathSync: (file) => this.resolver.host.realpath?.(file) ?? file,
      readFileSync: (file) => {
        const text = isLibFile(file) ? undefined : this.resolver.disk.read(file);
        if (text === undefined) throw new FileNotFoundError(file as never);
        this.filesRead.add(file);
        return textToParse(file, text);
      },
    };
    const resolution: ResolutionHost = {
      resolveModuleNames: (names, _from, _reused, _reference, _options, file) =>
        importLiteralsOf(file as ts.SourceFile, names).map(
          (literal) => literal && this.resolver.resolveLiteral(literal, file as ts.SourceFile),
        ),
      resolveTypeReferenceDirectives: (names, from) =>
        names.map((name) => ({
          primary: true,
          resolvedFileName: this.resolver.resolveTypes(typeof name === "string" ? name : name.fileName, from),
        })),
    };
    this.project = new Project({
      compilerOptions,
      fileSystem: fileSystem as FileSystemHost,
      resolutionHost: () => resolution,
    });
  }
}

function checkingOptions({ options }: Resolver): ts.CompilerOptions {
  return { ...Object.fromEntries(Object.entries(options).filter(([key]) => !LOCATING_OPTIONS.test(key))), types: [] };
}

/** The narrow load of one tsconfig. It parses each file once, for the search for marks, the closure and the program. */
export class Sources {
  private readonly project: Project;
  private readonly parsed = new Map<string, SourceFile>();

  /** `onUse` is told of each file whose text is used. */
  constructor(
    private readonly resolver: Resolver,
    public onUse: (file: string) => void,
  ) {
    this.project = new ProjectOnDisk(resolver, { ...checkingOptions(resolver), noResolve: true, noLib: true }).project;
  }

  text(file: string): string | undefined {
    this.onUse(file);
    return this.resolver.disk.read(file);
  }

  node(file: string): SourceFile | undefined {
    const text = this.text(file);
    if (text === undefined) return undefined;
    return getOrInsert(this.parsed, file, () => restoreText(this.project.addSourceFileAtPath(file), text));
  }

  get(file: string): ts.SourceFile | undefined {
    return this.node(file)?.compilerNode;
  }

  /** A project of these files alone. Their other imports lead nowhere, and nothing that is read uses them. */
  narrow(files: ReadonlyMap<ts.SourceFile, unknown>, libraries: readonly [name: string, text: string][]): Project {
    for (const node of this.parsed.values()) if (!files.has(node.compilerNode)) node.forget();
    for (const [name, text] of libraries) this.project.createSourceFile(`${LIB_FOLDER}/lib.named/${name}`, text);
    orderFiles(this.project, compareFiles);
    return this.project;
  }
}

/** Loads what the user's compiler would. TypeScript's libraries take longest to parse, so they stay for the next load. */
export class WholeLoader {
  private last: { options: string; onDisk: ProjectOnDisk } | undefined;

  load(resolver: Resolver, roots: Iterable<string>, keepsOrder: boolean): Project {
    const options = checkingOptions(resolver);
    const key = JSON.stringify(options);
    const reused = this.last?.options === key ? this.last : undefined;
    const onDisk = Object.assign(reused?.onDisk ?? new ProjectOnDisk(resolver, options), { resolver });
    const { project, filesRead } = onDisk;
    for (const file of [ENTRY, ...filesRead]) project.getSourceFile(file)?.forget();
    filesRead.clear();
    const quoted = (file: string): string => (file.includes('"') ? `'${file}'` : `"${file}"`);
    const references = [...roots, ...resolver.automaticTypes()].map((file) => `/// <reference path=${quoted(file)} />`);
    project.createSourceFile(ENTRY, references.join("\n"));
    for (const { fileName } of project.getProgram().compilerObject.getSourceFiles()) {
      if (isLibFile(fileName)) continue;
      restoreText(project.getSourceFileOrThrow(fileName), resolver.disk.read(fileName) ?? "");
    }
    if (!keepsOrder) orderFiles(project, compareFiles);
    this.last = { options: key, onDisk };
    return project;
  }
}
