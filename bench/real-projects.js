// Copies the published sources of two real libraries below bench/.work, and marks their public functions as tools.
import fs from "node:fs";
import path from "node:path";
import ts from "typescript";
import { repository, writeProject } from "./projects.js";

const OPTIONS = { target: "es2022", module: "preserve", strict: true, skipLibCheck: true, types: ["node"] };

/** Where each library's functions are. The rest of its `src/` is copied too, since they import it. */
export const LIBRARIES = { meilisearch: "src/", openai: "src/resources/" };

const hasModifier = (node, flags) => (ts.getCombinedModifierFlags(node) & flags) !== 0;

/** Exported functions, and the public methods of exported classes. Of several overloads, the first. */
function publicFunctions(source) {
  const found = new Map();
  const add = (name, node) => found.has(name) || found.set(name, node);
  for (const node of source.statements.filter((statement) => hasModifier(statement, ts.ModifierFlags.Export))) {
    if (ts.isFunctionDeclaration(node)) add(node.name.text, node);
    if (!ts.isClassDeclaration(node)) continue;
    for (const method of node.members.filter(ts.isMethodDeclaration)) {
      const isPublic =
        ts.isIdentifier(method.name) && !hasModifier(method, ts.ModifierFlags.NonPublicAccessibilityModifier);
      if (isPublic) add(`${node.name.text}_${method.name.text}`, method);
    }
  }
  return [...found].map(([name, node]) => ({ name, node }));
}

/** OpenAI's transport settings, which end every signature, are not for a model. */
function tagsFor({ name, node }) {
  const hidden = node.parameters.filter(({ type }) => type?.getText().startsWith("RequestOptions"));
  return [`@tool ${name}`, ...hidden.map((parameter) => `@param ${parameter.name.getText()} - @ignore`)].join("\n");
}

function withMarks(text, functions) {
  return functions.reduceRight((marked, { name, node }) => {
    const comment = node.jsDoc?.at(-1);
    const [at, addition] = comment
      ? [comment.end - "*/".length, `\n${tagsFor({ name, node })}\n`]
      : [node.getStart(), `/**\n${tagsFor({ name, node })}\n*/\n`];
    return marked.slice(0, at) + addition + marked.slice(at);
  }, text);
}

function sourcesOf(library) {
  const root = path.join(repository, "bench/node_modules", library);
  const names = fs.readdirSync(path.join(root, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  const taken = new Set();
  return names.sort().map((name) => {
    const file = `src/${name.replaceAll("\\", "/")}`;
    const text = fs.readFileSync(path.join(root, file), "utf8");
    const source = ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
    const functions = file.startsWith(LIBRARIES[library]) ? publicFunctions(source) : [];
    for (const entry of functions) {
      // Several of OpenAI's classes share a name.
      while (taken.has(entry.name)) entry.name += "_";
      taken.add(entry.name);
    }
    return { file, text, functions };
  });
}

/**
 * A library with every public function marked, or with `oneFile` only those of the file that has most. Tools named in
 * `except` are left unmarked. Gives the folder, the marked files and the tools' names.
 */
export function realProject(library, { oneFile = false, except = [] } = {}) {
  const sources = sourcesOf(library);
  const [fullest] = sources.toSorted((a, b) => b.functions.length - a.functions.length);
  const files = {
    "tsconfig.json": JSON.stringify({ compilerOptions: OPTIONS, include: ["src"] }),
    "toolgen.config.json": JSON.stringify({ rules: { "missing-tool-description": "warning" } }),
  };
  const marked = [];
  const tools = [];
  for (const source of sources) {
    const functions =
      oneFile && source !== fullest ? [] : source.functions.filter(({ name }) => !except.includes(name));
    files[source.file] = withMarks(source.text, functions);
    if (functions.length > 0) marked.push(source.file);
    tools.push(...functions.map(({ name }) => name));
  }
  return { ...writeProject(`${library}-${oneFile ? "one-file" : "all"}`, tools, files), marked };
}
