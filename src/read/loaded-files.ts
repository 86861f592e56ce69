// Finds the files that a module loads by its own location, as in `new URL("./a.txt", import.meta.url)`. A bundler sees
// none of them, and in a bundle that location is another.
import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { attempt } from "../disk/files.js";
import { addTo } from "../support/groups.js";
import { PARSING, ts } from "./typescript.js";

/** Only a module that has one of these words needs parsing. */
export const MAY_LOAD_FILES = /import\.meta\.|__dirname|__filename|\brequire\.resolve\b/;

/** The name that the module's own `require` takes, so that the word is free to mean the bundler's. */
const OWN_REQUIRE = "__requireBeside";

export interface LoadedFile {
  /** A path, or the name of a package. */
  target: string;
  line: number;
  column: number;
}

const calleeOf = ({ expression }: ts.CallExpression | ts.NewExpression): string | undefined =>
  ts.isIdentifier(expression)
    ? expression.text
    : ts.isPropertyAccessExpression(expression)
      ? expression.name.text
      : undefined;

/** Works out paths that are built from the module's location and fixed text. */
class Paths {
  private readonly constants = new Map<string, ts.Expression[]>();
  private readonly reading = new Set<ts.Node>();

  constructor(
    private readonly file: string,
    nodes: readonly ts.Node[],
  ) {
    for (const node of nodes) {
      if (ts.isVariableDeclaration(node) && ts.isIdentifier(node.name) && node.initializer)
        addTo(this.constants, node.name.text, node.initializer);
    }
  }

  /** What a name stands for where it is used: the nearest declaration whose block holds it. */
  initializerOf(name: ts.Identifier): ts.Expression | undefined {
    const holds = ({ parent }: ts.Node): boolean => {
      const block = parent.parent.parent.parent;
      return block.pos <= name.pos && name.end <= block.end;
    };
    return this.constants.get(name.text)?.findLast(holds);
  }

  /** The text of an expression, with `*` for each part that is not known. A file's URL is read as its path. */
  textOf(node: ts.Node | undefined): string {
    if (!node || this.reading.has(node)) return "*";
    this.reading.add(node);
    const text = this.read(node);
    this.reading.delete(node);
    return text;
  }

  private read(node: ts.Node): string {
    const { file } = this;
    if (ts.isStringLiteralLike(node)) return node.text;
    if (ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isNonNullExpression(node))
      return this.textOf(node.expression);
    if (ts.isTemplateExpression(node))
      return (
        node.head.text + node.templateSpans.map((span) => this.textOf(span.expression) + span.literal.text).join("")
      );
    if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
      return this.textOf(node.left) + this.textOf(node.right);
    if (ts.isIdentifier(node)) {
      const declared = this.initializerOf(node);
      if (declared) return this.textOf(declared);
      return node.text === "__dirname" ? path.dirname(file) : node.text === "__filename" ? file : "*";
    }
    if (ts.isPropertyAccessExpression(node)) {
      const { expression, name } = node;
      if (ts.isMetaProperty(expression))
        return name.text === "dirname" ? path.dirname(file) : /^(?:url|filename)$/.test(name.text) ? file : "*";
      return /^(?:pathname|href)$/.test(name.text) ? this.textOf(expression) : "*";
    }
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return "*";
    const callee = calleeOf(node) ?? "";
    if (!/^(?:URL|join|resolve|dirname|fileURLToPath|pathToFileURL|normalize)$/.test(callee)) return "*";
    const [first = "*", ...rest] = (node.arguments ?? []).map((argument) => this.textOf(argument));
    if (callee === "dirname") return first === "*" ? first : path.dirname(first);
    if (callee !== "URL" || !rest[0]) return path.join(first, ...rest);
    return path.join(rest[0].replace(/[^/\\]*$/, "") || "*", /^\.\.?$/.test(first) ? `${first}/` : first);
  }
}

/** Code that is replaced leaves these, so that the bundler's errors name the right lines. */
const lineBreaksOf = (node: ts.Node): string => node.getText().replace(/[^\n]/g, "");

const isAround = (folder: string, file: string): boolean =>
  `${file}${path.sep}`.startsWith(path.join(folder, path.sep));

/** What a path names now. `literals` are the texts of its module, any of which may be a part that is not known. */
function existingAt(written: string, file: string, literals: readonly string[]): string[] {
  const [before = "", ...after] = written.split("*");
  const known = path.resolve(after.length === 0 ? before : path.dirname(`${before}*`));
  if (!isAround(known, file)) return fs.existsSync(known) ? [known] : [];
  // The folders around the module hold all of the project, so only a file that the code points to counts there.
  const ending = after.at(-1);
  const names =
    ending === undefined ? [] : ending ? fs.readdirSync(known).filter((name) => name.endsWith(ending)) : literals;
  return names
    .map((name) => path.join(known, name))
    .filter((one) => one !== file && attempt(() => fs.statSync(one).isFile()));
}

/**
 * `text` with each `createRequire(import.meta.url)("./a.json")` made a plain `require`, which a bundler includes, and
 * the files that it names besides. A path counts only if something is there now, since a program may mean to create it.
 */
export function readLoadedFiles(file: string, text: string): { text: string; loaded: LoadedFile[] } {
  const source = ts.createSourceFile(file, text, PARSING, true);
  const nodes: ts.Node[] = [source];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  const paths = new Paths(file, nodes);
  const literals = nodes
    .filter((node) => ts.isStringLiteralLike(node) && !Reflect.has(node.parent, "moduleSpecifier"))
    .map((node) => (node as ts.StringLiteral).text);
  const moved = new Paths(path.resolve("/moved".repeat(64)), nodes);
  const loaded = new Map<string, LoadedFile>();
  const add = (node: ts.Node, target: string): void => {
    const { line, character } = source.getLineAndCharacterOfPosition(node.getStart());
    if (!loaded.has(target)) loaded.set(target, { target, line: line + 1, column: character + 1 });
  };
  const isOwnRequire = (node: ts.Node | undefined): boolean =>
    node !== undefined &&
    (ts.isIdentifier(node)
      ? ((value) => value !== undefined && !ts.isIdentifier(value) && isOwnRequire(value))(paths.initializerOf(node))
      : ts.isCallExpression(node) && calleeOf(node) === "createRequire" && paths.textOf(node.arguments[0]) === file);
  const edits = new Map<ts.Node, string>();
  const folder = path.dirname(file);

  for (const node of nodes) {
    if (ts.isIdentifier(node) && node.text === "require" && !edits.has(node) && isOwnRequire(node)) {
      const { parent } = node;
      if (ts.isShorthandPropertyAssignment(parent)) edits.set(node, `require: ${OWN_REQUIRE}`);
      else if (ts.isVariableDeclaration(parent) || Reflect.get(parent, "name") !== node) edits.set(node, OWN_REQUIRE);
    }
    const isCall = ts.isCallExpression(node);
    const [first] = isCall ? node.arguments : [];
    const specifier = first && ts.isStringLiteralLike(first) ? first.text : undefined;
    const owner =
      isCall && ts.isPropertyAccessExpression(node.expression) && calleeOf(node) === "resolve"
        ? node.expression.expression
        : undefined;
    if (isCall && isOwnRequire(node.expression)) {
      edits.set(node.expression, `require${lineBreaksOf(node.expression)}`);
    } else if (
      owner &&
      specifier &&
      (ts.isMetaProperty(owner) || owner.getText() === "require" || isOwnRequire(owner))
    ) {
      if (!isBuiltin(specifier)) add(node, specifier.startsWith(".") ? path.join(folder, specifier) : specifier);
    } else if (isCall || ts.isNewExpression(node) || ts.isTemplateExpression(node) || ts.isBinaryExpression(node)) {
      // A fixed path such as /etc/hosts is the same from anywhere, and so in a bundle too.
      const written = paths.textOf(node);
      if (path.isAbsolute(written) && written !== moved.textOf(node))
        for (const target of existingAt(written, file, literals)) add(node, target);
    }
    // What guards a module's use as a script would hold in a bundle, where every module has the script's location.
    const operator = ts.isBinaryExpression(node) && /^[=!]==?$/.exec(node.operatorToken.getText())?.[0];
    if (operator && /process\.argv\[1\]/.test(node.getText()) && /import\.meta\.|__filename/.test(node.getText()))
      edits.set(node, `${operator.startsWith("!")}${lineBreaksOf(node)}`);
    // The modules that import a folder's path are not searched for what they add to it.
    if (ts.isVariableDeclaration(node) && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Export) {
      const written = paths.textOf(node.initializer);
      if (written !== moved.textOf(node.initializer) && isAround(written, file) && written !== file)
        add(node, path.resolve(written));
    }
  }
  let edited = text;
  for (const [node, replacement] of [...edits].sort(([a], [b]) => b.pos - a.pos))
    edited = edited.slice(0, node.getStart()) + replacement + edited.slice(node.end);
  // A folder that only leads to another path is not loaded itself.
  const leadsOn = ({ target }: LoadedFile): boolean =>
    [...loaded.keys()].some((other) => other.startsWith(target + path.sep));
  return { text: edited, loaded: [...loaded.values()].filter((one) => !leadsOn(one)) };
}
