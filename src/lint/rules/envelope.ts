import { beyondOpenApi } from "../../definitions/open-api.js";
import type { Entry } from "../../definitions/read-definitions.js";
import type { Complain } from "../../model/finding.js";
import { requiredOf } from "../../schema/members.js";
import { appendPointer } from "../../schema/pointer.js";
import { schemaNodes } from "../../schema/walk.js";
import { isObject, keysOf } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { type TargetName, targets } from "../../targets/index.js";
import { checkMcpEntry, checkReplyEnvelope } from "./mcp-clients.js";

function explainMissingInput({ node, parts, target: written }: Entry, target: TargetName, report: Complain): void {
  const { input, name } = targets[written].envelope.paths;
  const place = quote(input.slice(name.length - 1).join("."));
  const stray = (parts.name?.parent ?? node).children?.find(
    (member) => member !== parts.output && isObject(member.value) && isObject(member.value.properties),
  );
  if (stray) {
    const message = `the schema is right under ${quote(stray.key)}, where ${targets[written].label} does not look`;
    report("missing-input-schema", "", message, `move it to ${place}`);
  } else if (!targets[target].envelope.optionalInput) {
    const message = `the definition has no schema for its arguments, and ${targets[target].label} requires one`;
    const hint = `add ${place}; without arguments, it is {"type": "object", "properties": {}}`;
    report("missing-input-schema", "", message, hint);
  }
}

/** Whether a definition says `"strict": true`, in its envelope or, as people also write it, at the top of its schema. */
export function asksForStrict({ strict, tool }: Entry): boolean {
  return strict ?? tool.input.strict === true;
}

function checkFlagPlace(entry: Entry, report: Complain): void {
  const { label, envelope } = targets[entry.target];
  const path = envelope.paths.strict;
  if (!path || !asksForStrict(entry)) return;
  // Without the envelope around it, a definition has the flag beside its name.
  const holder = entry.parts.name?.parent;
  if (!holder || holder.members?.get("strict")?.value === true) return;
  const message = `${label} does not look for "strict" here, so the definition is not strict`;
  report("strict-unavailable", entry.strict ? "/strict" : "/input/strict", message, `move it to "${path.join(".")}"`);
}

/** The rules about a definition's envelope. They need the JSON entry, since a Tool has no envelope. */
export function checkEnvelope(entry: Entry, target: TargetName, isStrict: boolean, report: Complain): void {
  if (!entry.parts.input) explainMissingInput(entry, target, report);
  checkReplyEnvelope(entry, report);
  if (entry.target !== target) return;
  checkFlagPlace(entry, report);
  if (target === "mcp") checkMcpEntry(entry, report);
  const written = entry.parts.input?.value;
  if (!isObject(written)) return;
  const { label, envelope } = targets[target];
  const required = new Set(requiredOf(written));
  const hasOptional = keysOf(written.properties).some((name) => !required.has(name));
  if (envelope.strictByDefault && entry.strict === undefined && !isStrict && hasOptional) {
    const message = `without "strict", ${label} makes the optional arguments required, so the model invents values for them`;
    const hint = 'write "strict": false, or "strict": true with each optional argument nullable';
    report("implicit-strict", "", message, hint);
  }
  if (!entry.openApi) return;
  const hint = `rename "parameters" to "${envelope.paths.input.join(".")}", which takes JSON Schema`;
  for (const { schema, pointer } of schemaNodes(written, "/input")) {
    for (const [keyword, what] of beyondOpenApi(schema)) {
      const message = `${label} refuses ${what} under "parameters"`;
      report("unsupported-schema", appendPointer(pointer, keyword), message, hint);
    }
  }
}
