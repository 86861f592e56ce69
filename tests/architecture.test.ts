import fs from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { ts } from "ts-morph";
import { expect, test } from "vitest";
import { repository } from "./support/project.js";

const source = path.join(repository, "src");
const manifest = JSON.parse(fs.readFileSync(path.join(repository, "package.json"), "utf8"));

/** A folder may import those listed, and whatever they may. */
const MAY_IMPORT = {
  support: [],
  api: ["support"],
  schema: ["support"],
  model: ["schema"],
  validate: ["schema"],
  targets: ["model", "validate"],
  disk: ["support"],
  syntax: ["disk"],
  loader: ["disk"],
  read: ["model", "validate", "syntax", "loader"],
  definitions: ["targets", "syntax"],
  lint: ["definitions"],
  diff: ["definitions"],
  convert: ["lint"],
  tokens: ["support"],
  runtime: ["api", "targets"],
  project: ["read", "lint", "tokens"],
  generate: ["project", "runtime"],
  import: ["project", "diff"],
  mcp: ["runtime"],
  nest: ["runtime"],
  serve: ["generate", "mcp"],
  eval: ["generate", "convert", "diff"],
  report: ["eval"],
  ui: ["serve", "report", "import"],
  cli: ["ui"],
  "index.ts": ["api"],
  "compiler.ts": ["eval"],
};

const layerOf = (file) => file.split("/")[0];
const layersBelow = (layer) => [layer, ...MAY_IMPORT[layer].flatMap(layersBelow)];
const packageOf = (name) => name.split("/", name.startsWith("@") ? 2 : 1).join("/");

const files = fs
  .readdirSync(source, { recursive: true })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => file.replaceAll("\\", "/"));
const imports = files.flatMap((from) =>
  ts.preProcessFile(fs.readFileSync(path.join(source, from), "utf8")).importedFiles.map(({ fileName }) => {
    const isOurs = fileName.startsWith(".");
    const stem = path.posix.join(path.posix.dirname(from), fileName).replace(/\.js$/, ".ts");
    return { from, to: !isOurs ? fileName : files.includes(`${stem}x`) ? `${stem}x` : stem, isOurs };
  }),
);
const targetsOf = new Map(files.map((file) => [file, imports.filter(({ from }) => from === file).map(({ to }) => to)]));
const outside = imports.filter(({ isOurs }) => !isOurs);

function reachedFrom(...entries) {
  const reached = new Set(entries);
  for (const file of reached) for (const to of targetsOf.get(file) ?? []) reached.add(to);
  return [...reached];
}

test("each folder imports only those below it", () => {
  const allowed = ({ from, to }) => layersBelow(layerOf(from)).includes(layerOf(to));
  expect(imports.filter((edge) => edge.isOurs && !allowed(edge))).toEqual([]);
});

test("no file imports itself through others, not even for a type", () => {
  expect(files.filter((file) => reachedFrom(...targetsOf.get(file)).includes(file))).toEqual([]);
});

test("one file imports the compiler", () => {
  expect(outside.filter(({ to }) => /ts-morph|^typescript/.test(to)).map(({ from }) => from)).toEqual([
    "read/typescript.ts",
  ]);
});

test.each([
  ["index.ts", ["reflect-metadata"]],
  ["runtime/index.ts", ["ajv", "ajv-formats", "reflect-metadata"]],
])("%s loads no Node built-in and no package but %j", (entry, packages) => {
  const loaded = reachedFrom(entry).filter((name) => !files.includes(name));
  expect([...new Set(loaded.map(packageOf))].sort()).toEqual(packages);
});

test("every package that the source imports is a dependency, but those that are built into the page", () => {
  const packagesOf = (isPage) => [
    ...new Set(
      outside
        .filter(({ from, to }) => !isBuiltin(to) && from.startsWith("ui/page/") === isPage)
        .map(({ to }) => packageOf(to)),
    ),
  ];
  // zod is there for zod-to-json-schema, whose peer it is.
  expect(packagesOf(false).sort()).toEqual(
    Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies })
      .filter((name) => name !== "zod")
      .sort(),
  );
  expect(packagesOf(true).filter((name) => !manifest.devDependencies[name])).toEqual([]);
});

test("every file is reached from an entry", () => {
  const workers = files.filter((file) => /(worker|bundle-main|page\/main)\.tsx?$/.test(file));
  const reached = reachedFrom(
    "index.ts",
    "runtime/index.ts",
    "mcp/index.ts",
    "nest/index.ts",
    "compiler.ts",
    "cli/bin.ts",
    ...workers,
  );
  expect(files.filter((file) => !reached.includes(file))).toEqual([]);
});
