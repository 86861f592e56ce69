import type { Problem } from "../schema/finding.js";
import type { JsonObject } from "../schema/json.js";
import { PRIVATE_PREFIX, type Schema } from "../schema/schema.js";
import type { Definition } from "../schema/tool.js";
import { mapChildren } from "../schema/walk.js";
import { wrap } from "./envelope.js";
import type { TargetName } from "./names.js";
import { checkProviderRules, checkToolCount } from "./provider-rules.js";
import { targets } from "./registry.js";

function withoutPrivateKeys(schema: Schema): Schema {
  const copy = mapChildren(schema, withoutPrivateKeys);
  for (const key of Object.keys(copy)) if (key.startsWith(PRIVATE_PREFIX)) delete copy[key];
  return copy;
}

export function exportTools(
  tools: readonly Definition[],
  name: TargetName,
  _options: { strict: boolean },
): { definitions: JsonObject[]; problems: Problem[] } {
  const target = targets[name];
  const { envelope } = target;
  const problems = checkToolCount(tools.length, target);
  const entries = tools.map((tool, index) => {
    for (const objection of checkProviderRules(tool.name, tool.input, target, false))
      problems.push({ ...objection, index });
    return wrap(envelope, {
      ...tool,
      input: withoutPrivateKeys(tool.input),
      output: tool.output && withoutPrivateKeys(tool.output),
      strict: envelope.explicitStrict && false,
    });
  });
  return { definitions: envelope.group && entries.length > 0 ? [{ [envelope.group]: entries }] : entries, problems };
}
