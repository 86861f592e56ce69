// The process that loads the modules which hold schemas. It is the only place where `gen` runs a user's code.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { attempt } from "../../disk/files.js";
import { exportAt, Importer } from "../../loader/importer.js";
import { throwSite } from "../../loader/throw-site.js";
import { ANSWER_DESCRIPTOR, type LoadedSchema, type SchemaAnswer, type SchemaRequest } from "./messages.js";
import type { OnDemand } from "./on-demand.js";
import { toJsonSchema } from "./to-json-schema.js";

const { requests, timeLimit }: { requests: SchemaRequest[]; timeLimit: number } = JSON.parse(
  fs.readFileSync(0, "utf8"),
);
const importer = new Importer();
const lookedFor: string[] = [];
let onDemand: OnDemand | undefined;

async function loadPackage(specifier: string, from: string): Promise<Record<string, unknown> | undefined> {
  const require = createRequire(from);
  const file = attempt(() => require.resolve(specifier));
  // A library's two builds keep separate registries of descriptions, so the one that is already loaded is taken.
  if (file) return require.cache[file]?.exports ?? importer.exportsOf(from, specifier);
  const folders = require.resolve.paths(specifier) ?? [];
  lookedFor.push(...folders.map((folder) => path.join(folder, specifier, "package.json")));
  return undefined;
}

async function loadSchema({ file, specifier, exportPath, library, isOnDemand }: SchemaRequest): Promise<LoadedSchema> {
  // It needs the compiler, which is slow to load.
  if (isOnDemand) onDemand ??= new (await import("./on-demand.js")).OnDemand();
  const exports = isOnDemand ? onDemand?.exportsOf(file, specifier) : await importer.exportsOf(file, specifier);
  return toJsonSchema(exportAt(exports, exportPath), library, (name) => loadPackage(name, file));
}

function failedBy(error: unknown): LoadedSchema {
  const place = error instanceof Error ? throwSite(error.stack ?? "") : undefined;
  const message = error instanceof Error ? error.message : String(error);
  return { kind: "failed", cause: `its module threw${place ? ` at ${place}` : ""}: ${message}` };
}

// What a module leaves running, such as a connection that fails later, has no bearing on its schemas.
process.on("uncaughtException", () => {});
// Keeps the process alive while it waits on the loader, and ends it if the parent has gone.
setTimeout(() => process.exit(1), 2 * timeLimit);

const reported = new Set<string>();
for (const [index, request] of requests.entries()) {
  const isSameProject = index > 0 && requests[index - 1]?.tsconfig === request.tsconfig;
  const prepared = isSameProject ? Promise.resolve() : importer.useTsconfig(request.tsconfig);
  const loaded = await prepared.then(() => loadSchema(request)).catch(failedBy);
  const files = [...(await importer.allFiles()), ...lookedFor, ...(onDemand?.files ?? [])].filter(
    (file) => !reported.has(file),
  );
  for (const file of files) reported.add(file);
  fs.writeFileSync(ANSWER_DESCRIPTOR, `${JSON.stringify({ loaded, files } satisfies SchemaAnswer)}\n`);
}
process.exit(0);
