import fs from "node:fs";
import MiniSearch from "minisearch";
import { createToolset } from "../dist/runtime/index.js";
import { compare, inTurn } from "./measure.js";

const PEER = "MiniSearch";
/** Model-labelled: each row is a tool, its arguments, and two requests that need it. */
const rows = JSON.parse(fs.readFileSync(new URL("search-set.json", import.meta.url), "utf8"));

function catalogue(count) {
  return Array.from({ length: count }, (_, at) => {
    const [name, description, fields] = rows[at % rows.length];
    const properties = Object.entries(fields).map(([key, about]) => [
      key,
      Array.isArray(about) ? { type: "string", enum: about } : { type: "string", description: about },
    ]);
    const input = { type: "object", properties: Object.fromEntries(properties) };
    const binding = { parameters: [], result: "none" };
    return { name: at < rows.length ? name : `${name}_${at}`, description, input, binding };
  });
}

/** Each side gives a function from a query to five names. */
function ours(tools) {
  const handlers = Object.fromEntries(tools.map(({ name }) => [name, () => {}]));
  return createToolset({ format: 3, strict: false, tools }, handlers).search;
}

function theirs(tools) {
  const index = new MiniSearch({ idField: "name", fields: ["name", "description", "arguments"] });
  const wordsOf = ([key, { description, enum: values }]) => `${key} ${description ?? values}`;
  index.addAll(
    tools.map((tool) => ({ ...tool, arguments: Object.entries(tool.input.properties).map(wordsOf).join(" ") })),
  );
  return (query) =>
    index
      .search(query, { boost: { name: 3, description: 2 } })
      .slice(0, 5)
      .map(({ id }) => id);
}

const prompts = rows.flatMap(([name, , , ...asked]) => asked.map((prompt) => [prompt, name]));

function measure(side, count) {
  const tools = catalogue(count);
  const started = performance.now();
  const search = side(tools);
  search("first");
  const indexed = performance.now();
  const hits = prompts.filter(([prompt, name]) => search(prompt).includes(name)).length;
  const us = (1000 * (performance.now() - indexed)) / prompts.length;
  return { ms: indexed - started, us, percent: (100 * hits) / prompts.length };
}

export const searchCases = {
  async search(rounds) {
    const run = (count, times) =>
      inTurn(
        times,
        () => measure(ours, count),
        () => measure(theirs, count),
      );
    const label = `Search: recall at 5, ${prompts.length} model-labelled requests for ${rows.length} tools`;
    const report = [{ label, against: PEER, ...compare(await run(rows.length, 1), "percent") }];
    for (const count of [200, 2000]) {
      const pairs = await run(count, rounds);
      report.push(
        { label: `Search: the first query, ${count} tools`, against: PEER, ...compare(pairs, "ms") },
        { label: `Search: each later query, ${count} tools`, against: PEER, ...compare(pairs, "us") },
      );
    }
    return report;
  },
};
