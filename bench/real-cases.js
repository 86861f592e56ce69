import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { compare, inTurn, runNode } from "./measure.js";
import { bin, clean, readJson } from "./projects.js";
import { LIBRARIES, realProject } from "./real-projects.js";

const PEER_SCRIPT = fileURLToPath(new URL("real-peer.js", import.meta.url));

/** Some real functions cannot be tools, so exit code 1 is a result too. */
function coldGen({ folder }, ...flags) {
  clean(folder);
  return runNode([bin, "gen", "--format", "json", ...flags], { cwd: folder, statuses: [0, 1] });
}

/** Holds the narrow load to the bytes of the whole program, with the refused functions unmarked so that there are bytes. */
function assertSameAsFull(library, options, findings) {
  const except = findings.filter(({ severity }) => severity === "error").map(({ tool }) => tool);
  const project = realProject(library, { ...options, except });
  const written = (...flags) => {
    const { status, stdout } = coldGen(project, ...flags);
    return status === 0 ? fs.readFileSync(path.join(project.folder, "tools.json"), "utf8") : JSON.parse(stdout);
  };
  const narrow = written();
  // A fault in a shared type is reported for only one of the tools that use it, so others may still be refused.
  if (Array.isArray(narrow)) {
    assert(narrow.some(({ severity, tool }) => severity === "error" && project.tools.includes(tool)));
    return assertSameAsFull(library, options, [...findings, ...narrow]);
  }
  assert.equal(narrow, written("--full"));
  assert.deepEqual(
    JSON.parse(narrow).map(({ name }) => name),
    project.tools.toSorted(),
  );
  return project.tools.length;
}

async function row(rounds, library, options) {
  const project = realProject(library, options);
  const whole = coldGen(project, "--full").stdout;
  const ours = () => {
    const sample = coldGen(project);
    assert.equal(sample.stdout, whole);
    return sample;
  };
  const theirs = () => {
    const sample = runNode([PEER_SCRIPT, ...project.marked], { cwd: project.folder });
    const schemas = readJson(project.folder, "schemas.json");
    assert.deepEqual(Object.keys(schemas).sort(), project.tools.toSorted());
    const complete = Object.values(schemas).filter((parts) => !parts.includes(null));
    assert(complete.length > project.tools.length / 2, "the peer refused most functions");
    return sample;
  };
  const pairs = await inTurn(rounds, ours, theirs);
  const taken = assertSameAsFull(library, options, JSON.parse(whole));
  const marks = `${options.oneFile ? "one file" : "every function"} (${taken} of ${project.tools.length} taken)`;
  return { label: `Cold gen, ${library}, ${marks}`, against: "ts-json-schema-generator", ...compare(pairs, "ms") };
}

/** Each round makes a new edit, and a different tool's each time. The peer has no cache, and starts cold. */
async function editRows(rounds, library) {
  const project = realProject(library);
  const { folder, marked } = project;
  const gen = (...flags) => runNode([bin, "gen", "--format", "json", ...flags], { cwd: folder, statuses: [0, 1] });
  const edit = (file, change) =>
    fs.writeFileSync(path.join(folder, file), change(fs.readFileSync(path.join(folder, file), "utf8")));
  let count = 0;
  fs.writeFileSync(path.join(folder, "src/unrelated.ts"), 'import "./index";\nexport const unrelated = 0;\n');
  const edits = [
    [
      "a file that no signature depends on",
      0.15,
      () => edit("src/unrelated.ts", (text) => `${text}export const n${count} = 1;\n`),
    ],
    [
      "one tool",
      0.7,
      () => edit(marked[(count * 5) % marked.length], (text) => text.replace("\n@tool ", ` Edit ${count}.\n@tool `)),
    ],
  ];
  coldGen(project);
  const rows = [];
  for (const [what, atMost, change] of edits) {
    const ours = () => {
      count++;
      change();
      return gen();
    };
    const pairs = await inTurn(rounds, ours, () => runNode([PEER_SCRIPT, ...marked], { cwd: folder }));
    rows.push({
      label: `After an edit to ${what}, ${library}`,
      against: "ts-json-schema-generator",
      atMost,
      ...compare(pairs, "ms"),
    });
  }
  assert.equal(gen().stdout, gen("--no-cache").stdout);
  return rows;
}

const TARGETS = { meilisearch: 1.2, openai: 1.9 };

export const realCases = Object.fromEntries(
  Object.keys(LIBRARIES).map((library) => [
    library,
    async (rounds) => [
      { atMost: 1, ...(await row(rounds, library, { oneFile: true })) },
      { atMost: TARGETS[library], ...(await row(rounds, library, {})) },
      ...(await editRows(rounds, library)),
    ],
  ]),
);
