// typia writes a limit as a brand, `number & tags.Maximum<50>`, whose type holds a piece of JSON Schema.

import { CONSTRAINT_TAGS } from "../../doc/tag-names.js";
import { typeAt } from "../../schemas/reference.js";
import type { ts } from "../../typescript.js";
import type { ReadContext } from "../context.js";
import { type Draft, describeSite, type Site } from "../draft.js";
import { intersectionParts, isAbsent, literalValue } from "../kinds.js";
import { constrain, parseConstraint } from "./constraints.js";

const NOTES = new Set(["default", "title", "description", "example", "examples", "contentMediaType"]);

const BOUNDS = new Map<unknown, [number, number]>([
  ["int32", [-(2 ** 31), 2 ** 31 - 1]],
  ["uint32", [0, 2 ** 32 - 1]],
]);

export function withTypiaTags({ checker, report }: ReadContext, type: ts.Type, start: Draft, site: Site): Draft {
  let draft = start;
  for (const part of type.isIntersection() ? intersectionParts(type) : []) {
    if (!part.getProperty("typia.tag")) continue;
    const at = (...path: string[]): ts.Type | undefined => typeAt(checker, part, ["typia.tag", ...path]);
    const keywords = checker.getNonNullableType(at("schema") ?? checker.getNeverType()).getProperties();
    const check = at("validate");
    let isLost = keywords.length === 0 && check !== undefined && !isAbsent(check);
    for (const { name } of keywords) {
      const value = literalValue(at("schema", name) as ts.Type);
      if (name === "default" && value !== undefined) draft = { ...draft, default: value };
      if (NOTES.has(name) || name.startsWith("x-") || (name === "type" && value === "number") || value === false)
        continue;
      const tag = { name: name === "type" ? "asType" : name, text: String(value), position: 0, midLine: true };
      const constraint = CONSTRAINT_TAGS.has(tag.name) ? parseConstraint(tag) : undefined;
      const narrowed = constraint && !("message" in constraint) && constrain(draft, constraint, undefined, undefined);
      isLost ||= !narrowed;
      draft = narrowed || draft;
    }
    const kind = literalValue(at("kind") ?? part);
    // Only the code that typia writes has these bounds.
    const [minimum, maximum] = (kind === "type" && BOUNDS.get(literalValue(at("value") ?? part))) || [];
    for (const [keyword, value] of Object.entries({ minimum, maximum }))
      if (value !== undefined)
        draft = constrain(draft, { keyword, value, appliesTo: "number" }, undefined, undefined) ?? draft;
    const message = `typia's \`${kind}\` tag on ${describeSite(site)} has no keyword here, so it is not checked`;
    const hint =
      "write it as a tag such as @pattern, or check it in the handler; then add `@toolgen-ignore unapplied-tag`";
    if (isLost) report("unapplied-tag", site, message, hint, true);
  }
  return draft;
}
