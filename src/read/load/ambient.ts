import { addTo, getOrInsert } from "../../support/groups.js";
import type { FileGraph } from "../project/file-graph.js";
import type { Resolver } from "../project/resolver.js";
import { type DeclaredNames, isModuleText, mayBeAmbient, scanDeclaredNames } from "../project/scan.js";
import { isJavaScript, ts } from "../typescript.js";
import { declarationsIn, isGlobalBlock, isModuleBlock, statementsOf } from "./declarations.js";
import { indexOf } from "./module-index.js";
import type { Sources } from "./sources.js";

/**
 * - `global`: declared in a script or in `declare global`.
 * - `module`: a `declare module "name"` block that is the module.
 * - `augmentation`: a member of a `declare module` block that adds to a real module.
 */
export type AmbientKind = "global" | "module" | "augmentation";

export interface AugmentedMember {
  name: string;
  node: ts.Node;
}

const ambientIndexes = new WeakMap<ts.SourceFile, Map<string, ts.Node[]>>();

/** A file's ambient declarations, under keys such as "global Window". */
function indexAmbient(file: ts.SourceFile): Map<string, ts.Node[]> {
  return getOrInsert(ambientIndexes, file, () => buildAmbientIndex(file));
}

function buildAmbientIndex(file: ts.SourceFile): Map<string, ts.Node[]> {
  const index = new Map<string, ts.Node[]>();
  const addAll = (kind: AmbientKind, statements: readonly ts.Statement[]): void => {
    for (const [name, node] of statements.flatMap(declarationsIn)) addTo(index, `${kind} ${name}`, node);
  };
  const addBlocks = (statements: readonly ts.Statement[], augments: boolean): void => {
    for (const statement of statements) {
      if (isGlobalBlock(statement)) addAll("global", statementsOf(statement));
      else if (ts.isNamespaceExportDeclaration(statement)) addTo(index, `global ${statement.name.text}`, file);
      else if (isModuleBlock(statement)) {
        if (augments) {
          addAll("augmentation", statementsOf(statement));
          for (const node of indexOf(statement).exports.get("default") ?? [])
            addTo(index, "augmentation default", node);
        } else addTo(index, `module ${statement.name.text}`, statement);
        addBlocks(statementsOf(statement), true);
      }
    }
  };
  const isModule = ts.isExternalModule(file);
  const isCommonJs = isJavaScript(file.fileName) && isModuleText(file.text, file.fileName);
  if (!isModule && !isCommonJs) addAll("global", file.statements);
  addBlocks(file.statements, isModule);
  return index;
}

/** For a file that the scanner cannot read alone. */
function parsedNames(file: ts.SourceFile | undefined): DeclaredNames {
  const declared: DeclaredNames = { specifiers: new Set(), namespaces: new Set(), others: new Set() };
  for (const [key, nodes] of file ? indexAmbient(file) : []) {
    declared.others.add(key.slice(key.indexOf(" ") + 1));
    for (const block of nodes.flatMap((node) => ts.findAncestor(node, isModuleBlock) ?? []))
      declared.specifiers.add(block.name.text);
  }
  return declared;
}

/** Declarations that reach a signature without an import. A file is parsed only when it may declare a wanted name. */
export class AmbientDeclarations {
  coversPackages = false;
  private readonly declared = new Map<string, DeclaredNames>();
  private readonly wildcards = new Set<string>();
  private readonly filesByName = new Map<string, string[]>();

  constructor(
    private readonly resolver: Resolver,
    private readonly files: Sources,
    private readonly graph: FileGraph,
  ) {
    this.add(graph.own);
  }

  /** Widens the search from the project's own files to every package that the whole program would load. */
  coverPackages(): void {
    this.coversPackages = true;
    this.add(this.graph.packageFiles());
  }

  /** With `member`, a file is passed over if all that it could add is other members of a namespace of that name. */
  find(kind: AmbientKind, name: string, member: string | undefined): ts.Node[] {
    return (this.filesByName.get(name) ?? []).flatMap((fileName) => {
      const { namespaces, others } = this.declaredIn(fileName);
      const matters =
        kind !== "global" || member === undefined || others.has(name) || others.has(member) || namespaces.has(member);
      const file = matters ? this.files.get(fileName) : undefined;
      return (file && indexAmbient(file).get(`${kind} ${name}`)) ?? [];
    });
  }

  /** The names such as `*.css` under which a `declare module` block stands for the specifier. */
  wildcardsFor(specifier: string): string[] {
    return [...this.wildcards].filter((wildcard) => {
      const [prefix = "", suffix = ""] = wildcard.split("*");
      return specifier.startsWith(prefix) && specifier.endsWith(suffix);
    });
  }

  /** What augmentations declare, in the files that name a module which passes the test. */
  additionsTo(isTarget: (specifier: string, from: string) => boolean): AugmentedMember[] {
    return [...this.declared].flatMap(([fileName, { specifiers }]) => {
      const file = [...specifiers].some((specifier) => isTarget(specifier, fileName)) && this.files.get(fileName);
      return [...(file ? indexAmbient(file) : [])].flatMap(([key, nodes]) => {
        const name = key.match(/(?<=^augmentation ).*/)?.[0];
        return name === undefined ? [] : nodes.map((node) => ({ name, node }));
      });
    });
  }

  private declaredIn(file: string): DeclaredNames {
    const { disk } = this.resolver;
    return getOrInsert(
      this.declared,
      file,
      () => disk.scan(file, scanDeclaredNames) ?? parsedNames(this.files.get(file)),
    );
  }

  private add(files: Iterable<string>): void {
    for (const file of files) {
      if (!this.resolver.disk.scan(file, mayBeAmbient)) continue;
      const { specifiers, namespaces, others } = this.declaredIn(file);
      for (const specifier of specifiers) if (specifier.includes("*")) this.wildcards.add(specifier);
      for (const name of new Set([...specifiers, ...namespaces, ...others])) addTo(this.filesByName, name, file);
    }
  }
}
