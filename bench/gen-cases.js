import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import readline from "node:readline";
import { compare, inTurn, runNode } from "./measure.js";
import { application, applicationWithInference, bin, clean, readJson, repository, toolsAlone } from "./projects.js";

const PEER = "ts-json-schema-generator";
const PEER_BIN = path.join(repository, `bench/node_modules/${PEER}/bin/${PEER}.js`);
/** A short run is mostly noise, and cheap to repeat. */
const SHORT_RUN_FACTOR = 4;

/** Holds either side's schemas for one tool to what its source says. */
function assertSchemas(tool, input, output, definitions) {
  const resolved = (schema) => (schema.$ref ? definitions[schema.$ref.split("/").at(-1)] : schema);
  const { query, limit, status, lines } = input.properties;
  assert.deepEqual(input.required.toSorted(), ["limit", "lines", "query"]);
  assert.deepEqual([query.description, query.minLength], ["Words to look for.", 1]);
  assert.deepEqual([limit.type, limit.minimum, limit.maximum], ["integer", 1, 100 + tool.index]);
  assert.deepEqual(resolved(status).enum, ["draft", "open", "closed"]);
  assert.equal(resolved(lines.items).properties.quantity.type, "integer");
  assert.equal(output.properties.matches.items.type, "string");
}

function assertDefinitions({ folder, tools, inferring = false }) {
  const written = new Map(readJson(folder, "tools.json").map((definition) => [definition.name, definition]));
  assert.equal(written.size, tools.length + Number(inferring));
  if (inferring) assert.equal(written.get("splitAddress").outputSchema.properties.parts.items.type, "string");
  for (const tool of tools) {
    const { description, inputSchema, outputSchema } = written.get(tool.name);
    assert.equal(description, tool.about);
    assertSchemas(tool, inputSchema, outputSchema, inputSchema.$defs);
  }
}

function coldGen(project) {
  clean(project.folder);
  const sample = runNode([bin, "gen"], { cwd: project.folder, memory: true });
  assertDefinitions(project);
  return sample;
}

function coldPeer({ folder, tools }) {
  fs.rmSync(path.join(folder, "schemas.json"), { force: true });
  const args = ["--path", "src/tools/*.ts", "--tsconfig", "tsconfig.json", "--no-type-check", "--out", "schemas.json"];
  const sample = runNode([PEER_BIN, ...args, "--functions", "hide"], { cwd: folder, memory: true });
  const { definitions } = readJson(folder, "schemas.json");
  for (const tool of tools) {
    assertSchemas(tool, definitions[`${tool.type}Input`], definitions[`${tool.type}Output`], definitions);
  }
  return sample;
}

function coldPairs(rounds, project) {
  return inTurn(
    rounds,
    () => coldGen(project),
    () => coldPeer(project),
  );
}

async function coldApplication(rounds) {
  const pairs = await coldPairs(rounds, application());
  return [
    { label: "Cold gen, the application: time", against: PEER, atMost: 0.4, ...compare(pairs, "ms") },
    { label: "Cold gen, the application: memory", against: PEER, atMost: 0.4, ...compare(pairs, "mib") },
  ];
}

async function coldInference(rounds) {
  const pairs = await coldPairs(rounds, applicationWithInference());
  return [{ label: "Cold gen, the application with inference", against: PEER, ...compare(pairs, "ms") }];
}

async function coldSmall(rounds) {
  const pairs = await coldPairs(rounds, toolsAlone(5));
  return [{ label: "Cold gen, 5 tools", against: PEER, atMost: 0.5, ...compare(pairs, "ms") }];
}

async function unchanged(rounds) {
  const project = application();
  coldGen(project);
  const rows = [];
  for (const [label, args, expected] of [
    ["Unchanged gen", ["gen"], /200 tools: tools.json is up to date/],
    ["Unchanged gen --check", ["gen", "--check"], /200 tools: tools.json is up to date/],
    ["--help", ["--help"], /Usage: toolgen/],
  ]) {
    const ours = () => {
      const sample = runNode([bin, ...args], { cwd: project.folder });
      assert.match(sample.stdout, expected);
      return sample;
    };
    const pairs = await inTurn(rounds * SHORT_RUN_FACTOR, ours, () => runNode(["-e", "0"]));
    rows.push({ label, against: "node -e 0", atMost: 5, ...compare(pairs, "ms") });
  }
  assertDefinitions(project);
  return rows;
}

async function watch(rounds) {
  const cold = application();
  const { folder, tools } = application(200, "watched");
  const child = spawn(process.execPath, [bin, "gen", "--watch"], { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const written = async () => {
    for (let line = await lines.next(); !line.value?.includes("wrote tools.json"); line = await lines.next()) {
      assert(!line.done && !line.value.includes("Nothing was written"), "gen --watch failed");
    }
  };
  const file = path.join(folder, "src/tools/group0.ts");
  let saves = 0;
  const save = async () => {
    // A person does not save again within the watcher's own settling time.
    await new Promise((resolve) => setTimeout(resolve, 300));
    const about = `Search for revision ${++saves}.`;
    const text = fs.readFileSync(file, "utf8").replace(tools[0].about, about);
    const started = performance.now();
    fs.writeFileSync(file, text);
    await written();
    const ms = performance.now() - started;
    tools[0].about = about;
    assertDefinitions({ folder, tools });
    return { ms };
  };
  const closed = once(child, "close");
  try {
    await written();
    const pairs = await inTurn(rounds, save, () => coldGen(cold));
    return [{ label: "Watch, from a save to the new output", against: "cold gen", ...compare(pairs, "ms") }];
  } finally {
    child.kill();
    await closed;
  }
}

async function scale(rounds) {
  const [large, usual] = [application(2000), application()];
  const pairs = await inTurn(
    rounds,
    () => coldGen(large),
    () => coldGen(usual),
  );
  return [{ label: "Cold gen, 2,000 tools", against: "200 tools", atMost: 5, ...compare(pairs, "ms") }];
}

export const genCases = {
  "cold-application": coldApplication,
  "cold-inference": coldInference,
  "cold-small": coldSmall,
  unchanged,
  watch,
  scale,
};
