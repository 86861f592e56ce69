import { checkOpenApi } from "../../definitions/open-api.js";
import type { Entry } from "../../definitions/read-definitions.js";
import type { Problem } from "../../model/finding.js";
import { isObject } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { type TargetName, targets } from "../../targets/index.js";

function checkInputIsPresent({ node, parts, target: written }: Entry, index: number, target: TargetName): Problem[] {
  if (parts.input) return [];
  const { input, name } = targets[written].envelope.paths;
  const place = quote(input.slice(name.length - 1).join("."));
  const stray = (parts.name?.parent ?? node).children?.find(
    (member) => member !== parts.output && isObject(member.value) && isObject(member.value.properties),
  );
  const problem = { rule: "missing-input-schema", index, pointer: "" } as const;
  if (stray) {
    const message = `the schema is right under ${quote(stray.key)}, where ${targets[written].label} does not look`;
    return [{ ...problem, message, hint: `move it to ${place}` }];
  }
  if (targets[target].envelope.optionalInput) return [];
  const message = `the definition has no schema for its arguments, and ${targets[target].label} requires one`;
  return [{ ...problem, message, hint: `add ${place}; without arguments, it is {"type": "object", "properties": {}}` }];
}

function hasOptionalArguments({ parts }: Entry): boolean {
  const required = new Set(parts.input?.members?.get("required")?.children?.map((name) => name.value));
  return [...(parts.input?.members?.get("properties")?.members?.keys() ?? [])].some((name) => !required.has(name));
}

/** The rules about a definition's envelope. They need the JSON entry, since a Tool has no envelope. */
export function checkEnvelope(entry: Entry, index: number, target: TargetName, isStrict: boolean): Problem[] {
  const problems = checkInputIsPresent(entry, index, target);
  if (entry.target !== target) return problems;
  const { label, envelope } = targets[target];
  if (envelope.strictByDefault && entry.strict === undefined && !isStrict && hasOptionalArguments(entry)) {
    problems.push({
      rule: "implicit-strict",
      index,
      pointer: "",
      message: `without "strict", ${label} makes the optional arguments required, so the model invents values for them`,
      hint: 'write "strict": false, or "strict": true with each optional argument nullable',
    });
  }
  const written = entry.openApi ? entry.parts.input?.value : undefined;
  return isObject(written)
    ? problems.concat(checkOpenApi(written, index, label, envelope.paths.input.join(".")))
    : problems;
}
