import fs from "node:fs";
import path from "node:path";
import { isUnread, readPortably } from "../definitions/portable.js";
import type { Entry } from "../definitions/read-definitions.js";
import { readAtRef } from "../diff/git.js";
import { readTextFile } from "../disk/encoding.js";
import { attempt, relativePath } from "../disk/files.js";
import { isSelected } from "../model/selection.js";
import type { PlannedOutput } from "../project/plan.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { canonicalText, isText, type JsonObject } from "../support/json.js";
import { exportTools, strictSchemaFor, targets } from "../targets/index.js";
import type { Provider } from "./apis/index.js";
import { type CurrentTools, type EvalOptions, type SentTool, type SentTools, toolsFromEntries } from "./sent-tools.js";

const readBack = (definitions: readonly JsonObject[]): Entry[] =>
  readPortably(JSON.stringify(definitions), "definitions.json").entries;

function likeCurrentTools(entries: readonly Entry[], today: CurrentTools, target: Provider): SentTools {
  for (const { tool, target: envelope } of entries) {
    // What the file has no place for is taken from today's tool, so that it does not count as a change.
    const { examples, strictOff } = today.tools.get(tool.name) ?? {};
    Object.assign(tool, { strictOff }, !targets[envelope].envelope.paths.examples && { examples });
  }
  return toolsFromEntries(entries, target, today.strict || undefined);
}

/** An output that loses something, as another strict mode or `groups` may, would show differences that nobody made. */
function faithfulOutput(today: CurrentTools, target: Provider): PlannedOutput {
  const output = today.outputs.find(({ groups, target: envelope, strict, search }) => {
    if (search) return false;
    const held = [...today.tools.values()].filter((tool) => isSelected(tool, { groups }));
    const written = readBack(exportTools(held, envelope, { strict }).definitions);
    return canonicalText(likeCurrentTools(written, today, target).definitions) === canonicalText(today.definitions);
  });
  if (output) return output;
  throw new CouldNotRun(
    `--against has no file to read: none of the outputs converts to what is sent to ${target}. ` +
      'Add { "file": "tools.plain.json", "target": "mcp", "strict": false } to "outputs", run gen and commit the file.',
  );
}

/** Each tool's input schema as it is sent, without the descriptions. */
function shapesOf({ definitions }: SentTools): Map<string, string> {
  const unworded = (key: string, value: unknown): unknown =>
    key === "description" && isText(value) ? undefined : value;
  return new Map(readBack(definitions).map(({ tool }) => [tool.name, JSON.stringify(tool.input, unworded)]));
}

/** The definitions at a git ref or in a file, sent the way that today's are. */
export function earlierTools(ref: string, today: CurrentTools, { target, cwd, tools, served }: EvalOptions): SentTools {
  const isFile = attempt(() => fs.statSync(path.resolve(cwd, ref)).isFile());
  const namesFile = isFile || ref.includes(":");
  if (served && !namesFile)
    throw new CouldNotRun(`a server has no earlier version, so name the file: --against ${ref}:tools.json`);
  const output = namesFile || tools !== undefined ? undefined : faithfulOutput(today, target);
  const file = output?.file ?? path.resolve(cwd, namesFile ? ref : (tools as string));
  const source = isFile ? readTextFile(file, ref).text : readAtRef(ref, file, cwd);
  const shown = relativePath(cwd, file);
  if (source === undefined)
    throw new CouldNotRun(`${ref} has no ${shown}. If it had another name, give --against ${ref}:PATH.`);
  const name = namesFile ? ref : `${ref}:${shown}`;
  const read = readPortably(source, name);
  const unread = read.reports.find(isUnread);
  if (unread) throw new CouldNotRun(`${name}:${unread.line}:${unread.column}: ${unread.message}`);
  // An output with groups has made its own choice, and a tool that has left them since is a real difference.
  const entries = read.entries.filter(({ tool }) => output?.groups || !today.excluded.includes(tool.name));
  if (entries.length === 0) throw new CouldNotRun(`${ref} has no tools to compare with`);

  const earlier = likeCurrentTools(entries, today, target);
  const [before, after] = [shapesOf(earlier), shapesOf(today)];
  for (const { tool, strict, target: envelope } of entries) {
    const [offered, now] = [earlier.tools.get(tool.name) as SentTool, today.tools.get(tool.name)];
    // MCP's envelope has no place to say that it is strict.
    const isEncoded = tools === undefined && (envelope === "mcp" ? output?.strict : strict);
    if (!now || !isEncoded) continue;
    // Strict mode moves defaults and some limits into descriptions. Both sides must be held to them.
    if (before.get(tool.name) === after.get(tool.name)) earlier.tools.set(tool.name, now);
    else offered.original = { ...now, strictSchema: strictSchemaFor(now, envelope) };
  }
  return earlier;
}
