// The only file that imports ts-morph. Uses of the compiler's private members belong here.
import {
  FileNotFoundError,
  type FileSystemHost,
  Node,
  Project,
  type ResolutionHost,
  type SourceFile,
  ts,
} from "ts-morph";
import type { FolderEntries } from "../disk/disk.js";
import { groupBy } from "../support/groups.js";

export { isInstalled } from "../disk/files.js";
export { FileNotFoundError, type FileSystemHost, Node, Project, type ResolutionHost, type SourceFile, ts };

/** Where ts-morph keeps the compiler's `lib.*.d.ts` files, in memory. Nothing on disk is there. */
export const LIB_FOLDER = "/node_modules/typescript/lib";

const LIB_PREFIX = `${LIB_FOLDER}/lib.`;
const libraries = new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();

/** toolgen parses comments itself. The compiler needs them only for the types of JavaScript. */
export const PARSING: ts.CreateSourceFileOptions = {
  languageVersion: ts.ScriptTarget.ESNext,
  jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
};

export function isLibFile(file: string): boolean {
  return file.startsWith(LIB_PREFIX);
}

export function readLibFile(file: string): string | undefined {
  return libraries.fileExists(file) ? libraries.readFile(file) : undefined;
}

export function isJavaScript(file: string): boolean {
  return /\.[cm]?jsx?$/.test(file);
}

export function isDeclarationFile(file: string): boolean {
  return /\.d(\.[^./]+)?\.[cm]?ts$/.test(file);
}

export function withSlashes(file: string): string {
  return file.replaceAll("\\", "/");
}

interface Internals {
  matchFiles(
    folder: string,
    extensions: readonly string[],
    excludes: readonly string[] | undefined,
    includes: readonly string[],
    caseSensitive: boolean,
    currentFolder: string,
    depth: number | undefined,
    entries: (folder: string) => FolderEntries,
    realPath: (file: string) => string,
  ): string[];
  libs: string[];
  getEffectiveTypeAnnotationNode(node: ts.Node): ts.TypeNode | undefined;
  getEffectiveReturnTypeNode(node: ts.Node): ts.TypeNode | undefined;
}

export const internals = ts as unknown as Internals;

export function syntaxErrorsOf(file: ts.SourceFile): readonly ts.DiagnosticWithLocation[] {
  return (file as unknown as { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
}

/** The parsed comments of a node in a JavaScript file, where they hold its types. */
export function jsDocOf(node: ts.Node): readonly ts.JSDoc[] {
  return (node.flags & ts.NodeFlags.JavaScriptFile && (node as { jsDoc?: ts.JSDoc[] }).jsDoc) || [];
}

/** The places where a file imports `names`, which are in the compiler's order and may repeat. */
export function importLiteralsOf(file: ts.SourceFile, names: readonly string[]): (ts.StringLiteralLike | undefined)[] {
  const { imports = [], moduleAugmentations = [] } = file as { imports?: ts.Node[]; moduleAugmentations?: ts.Node[] };
  const byName = groupBy([...imports, ...moduleAugmentations].filter(ts.isStringLiteralLike), ({ text }) => text);
  return names.map((name) => byName.get(name)?.shift());
}

/** For a file that was parsed with its comments altered. */
export function restoreText(file: SourceFile, text: string): SourceFile {
  file.compilerNode.text = text;
  return file;
}

/** Where the compiler puts one of its libraries among the others. */
export function libraryRank(file: string): number {
  return internals.libs.indexOf(file.replace(/^.*\/lib\.|\.d\.ts$/g, ""));
}

/** Sorts the program's own list of files, which the checker has yet to read. */
export function orderFiles(project: Project, compare: (a: string, b: string) => number): void {
  const files = project.getProgram().compilerObject.getSourceFiles() as ts.SourceFile[];
  files.sort((a, b) => compare(a.fileName, b.fileName));
}

/** Unique within one checker. It depends on the order of first sight, so it must never order output. */
export function typeId(type: ts.Type): number {
  return (type as unknown as { id: number }).id;
}

export function intrinsicName(type: ts.Type): string | undefined {
  return (type as { intrinsicName?: string }).intrinsicName;
}

/** The `any` that stands for something the checker could not work out. */
export function isErrorType(type: ts.Type): boolean {
  const name = intrinsicName(type);
  return name === "error" || name === "unresolved";
}

export function arrayOf(checker: ts.TypeChecker, element: ts.Type): ts.Type {
  return (checker as unknown as { createArrayType(element: ts.Type): ts.Type }).createArrayType(element);
}

export function createUnion(checker: ts.TypeChecker, members: ts.Type[]): ts.Type {
  return (checker as unknown as { getUnionType(members: ts.Type[]): ts.Type }).getUnionType(members);
}

/** The checker's `TypeMapKind.Array`. */
const LIST_MAPPER = 1;

/** Replaces type parameters. The checker has no method for it, but does so for an instantiated signature's result. */
export function instantiate(checker: ts.TypeChecker, type: ts.Type, sources: ts.Type[], targets: ts.Type[]): ts.Type {
  const signature = { flags: 0, target: { resolvedReturnType: type }, mapper: { kind: LIST_MAPPER, sources, targets } };
  return checker.getReturnTypeOfSignature(signature as unknown as ts.Signature);
}

export function isMappedType(type: ts.Type): boolean {
  return (
    (type.flags & ts.TypeFlags.Object) !== 0 && ((type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped) !== 0
  );
}

/** The `T` that a type such as `Partial<T>` or `Pick<T, K>` takes its properties from. */
export function mappedSource(type: ts.Type): ts.Type | undefined {
  if (!isMappedType(type)) return undefined;
  // The checker fills the field in while it resolves the members.
  type.getProperties();
  const source = (type as { modifiersType?: ts.Type }).modifiersType;
  return source && !(source.flags & ts.TypeFlags.Unknown) ? source : undefined;
}

/** For a property of a mapped type, the key it was made from, before any `as` clause. */
export function mappedKey(property: ts.Symbol): ts.Type | undefined {
  return (property as { links?: { keyType?: ts.Type } }).links?.keyType;
}

export function isSymbolKeyed(property: ts.Symbol): boolean {
  return String(property.escapedName).startsWith("__@");
}
