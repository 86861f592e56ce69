// Generates the measured projects below bench/.work, where they find the packages of bench/node_modules.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { describeTools, SHARED_SCHEMAS, SHARED_TYPES, TOOLS_PER_FILE, typedTool, zodTool } from "./tools.js";

export const repository = fileURLToPath(new URL("..", import.meta.url));
export const bin = path.join(repository, "dist/cli/bin.js");

const SERVICE_MODULES = 500;

const TSCONFIG = {
  compilerOptions: { target: "es2022", module: "nodenext", strict: true, skipLibCheck: true, types: ["node"] },
  include: ["src"],
};

function inFiles(tools) {
  const length = Math.ceil(tools.length / TOOLS_PER_FILE);
  return Array.from({ length }, (_, file) => tools.slice(file * TOOLS_PER_FILE, (file + 1) * TOOLS_PER_FILE));
}

function serviceModule(index) {
  return `export interface Record${index} {
  id: string;
  createdAt: Date;
  tags: string[];
  state: "new" | "active" | "archived";
  parent?: Record${index};
}

export class Store${index} {
  private readonly records = new Map<string, Record${index}>();

  add(record: Record${index}): void {
    this.records.set(record.id, record);
  }

  find(tag: string): Record${index}[] {
    return [...this.records.values()].filter((record) => record.tags.includes(tag) && record.state !== "archived");
  }
}

export function search${index}(tag: string): string[] {
  return new Store${index}().find(tag).map((record) => record.id);
}
`;
}

function serviceFiles() {
  const indexes = Array.from({ length: SERVICE_MODULES }, (_, index) => index);
  const service = `import { GetObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { Octokit } from "@octokit/rest";
${indexes.map((index) => `import { search${index} } from "./modules/module${index}.js";`).join("\n")}

const searches = [${indexes.map((index) => `search${index}`).join(", ")}];

export const service = {
  async lookUp(index: number, query: string): Promise<string> {
    const stored = await new S3Client({}).send(new GetObjectCommand({ Bucket: "records", Key: query }));
    const { data } = await new Octokit().rest.search.issuesAndPullRequests({ q: query });
    return [stored.ETag, data.total_count, ...searches[index % searches.length](query)].join();
  },
};
`;
  const modules = indexes.map((index) => [`src/modules/module${index}.ts`, serviceModule(index)]);
  return { "src/service.ts": service, ...Object.fromEntries(modules) };
}

export const readJson = (folder, file) => JSON.parse(fs.readFileSync(path.join(folder, file), "utf8"));

/** Removes a project's output and cache, so that the next run is cold. */
export function clean(folder) {
  for (const name of ["tools.json", "node_modules/.cache"]) {
    fs.rmSync(path.join(folder, name), { recursive: true, force: true });
  }
}

export function writeProject(name, tools, files) {
  const folder = path.join(repository, "bench/.work", name);
  fs.rmSync(folder, { recursive: true, force: true });
  const settings = { "package.json": '{ "type": "module" }', "tsconfig.json": JSON.stringify(TSCONFIG, null, 2) };
  for (const [file, text] of Object.entries({ ...settings, ...files })) {
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), text);
  }
  fs.mkdirSync(path.join(folder, "node_modules"));
  fs.symlinkSync(repository, path.join(folder, "node_modules/toolgen"), "junction");
  return { folder, tools };
}

function typedFiles(tools, usesService) {
  const head = `import type { Line, Status } from "../types.js";\n${usesService ? 'import { service } from "../service.js";\n' : ""}`;
  const files = inFiles(tools).map((group, index) => [
    `src/tools/group${index}.ts`,
    [head, ...group.map((tool) => typedTool(tool, usesService))].join("\n"),
  ]);
  return { "src/types.ts": SHARED_TYPES, ...Object.fromEntries(files) };
}

/** Tools whose bodies use a service that imports 500 modules and two large SDKs. They are read, never run. */
export function application(count = 200, name = "application") {
  const tools = describeTools(count);
  return writeProject(`${name}-${count}`, tools, { ...typedFiles(tools, true), ...serviceFiles() });
}

const INFERRING_TOOL = `/**
 * Split a page's address into its parts. Use it before following a link.
 * @tool
 * @param address - As the browser shows it.
 */
export function splitAddress(address: URL) {
  return { host: address.host, parts: address.pathname.split("/") };
}
`;

/** The application and one more tool, whose host type and inferred result any package could add to. */
export function applicationWithInference() {
  const project = application(200, "inferring");
  fs.writeFileSync(path.join(project.folder, "src/tools/address.ts"), INFERRING_TOOL);
  return { ...project, inferring: true };
}

export function toolsAlone(count) {
  const tools = describeTools(count);
  return writeProject(`alone-${count}`, tools, typedFiles(tools, false));
}

const TOOLGEN_SERVER = `import { serveStdio } from "toolgen/mcp";
import { createTools } from "./src/tools.gen.js";

serveStdio(createTools());
`;

function zodServer(tools) {
  return `import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
${SHARED_SCHEMAS}
const reply = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value });

serveStdio(() => {
  const server = new McpServer({ name: "zod", version: "1.0.0" });
${tools.map(zodTool).join("")}
  return server;
});
`;
}

/** The same tools as two MCP servers: toolgen.ts on the generated module, and zod.ts on the official SDK. */
export function servers(count) {
  const tools = describeTools(count);
  const files = { ...typedFiles(tools, false), "toolgen.ts": TOOLGEN_SERVER, "zod.ts": zodServer(tools) };
  return writeProject(`servers-${count}`, tools, files);
}
