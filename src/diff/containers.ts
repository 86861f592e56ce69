import type { Subschema } from "../schema/schema.js";
import { quote } from "../support/quote.js";
import { type Difference, effectOf, type SchemaSide, type Step } from "./difference.js";
import {
  declaredKeys,
  itemSteps,
  keyPatterns,
  requiredKeys,
  schemasAtIndex,
  schemasAtKey,
  schemasForOtherKeys,
  type TypedBranch,
} from "./members.js";

/** A member that both versions have, with the schemas that it must fit in each. */
interface SharedMember {
  step: Step;
  before: Subschema[];
  after: Subschema[];
}

interface Contents {
  differences: Difference[];
  members: SharedMember[];
}

const STRING_KEY: Subschema = { type: "string" };

function schemasForNames({ parts }: TypedBranch): Subschema[] {
  return [STRING_KEY, ...parts.map((part) => part.propertyNames ?? true)];
}

const isClosed = (schemas: Subschema[]): boolean => schemas.includes(false);
const isFree = (schemas: Subschema[]): boolean =>
  schemas.every((schema) => schema === true || (schema !== false && Object.keys(schema).length === 0));

function sharedItems(before: TypedBranch, after: TypedBranch): SharedMember[] {
  // A position that only one version has is a change of maxItems, which is reported as such.
  const steps = itemSteps([before, after]);
  return steps.map((step, index) => ({
    step,
    before: schemasAtIndex(before, index),
    after: schemasAtIndex(after, index),
  }));
}

function compareDeclaredKeys(before: TypedBranch, after: TypedBranch, side: SchemaSide, isRoot: boolean): Contents {
  const contents: Contents = { differences: [], members: [] };
  const [had, has] = [declaredKeys(before), declaredKeys(after)];
  const [wasRequired, isRequired] = [requiredKeys(before), requiredKeys(after)];
  const noun = side === "output" ? "field" : isRoot ? "parameter" : "property";
  for (const key of new Set([...had, ...has])) {
    const member = { step: { key }, before: schemasAtKey(before, key), after: schemasAtKey(after, key) };
    const note = (effect: Difference["effect"], message: string, alwaysCounts = false): void => {
      contents.differences.push({ effect, message, step: member.step, alwaysCounts });
    };
    if (!has.has(key)) {
      // Even where the key is still tolerated, nothing reads it or sends it any more.
      note(side === "input" ? "narrows" : "widens", `${noun} removed`, side === "output");
    } else if (had.has(key)) {
      if (isRequired.has(key) && !wasRequired.has(key))
        note("narrows", side === "input" ? "now required" : "now always present");
      if (wasRequired.has(key) && !isRequired.has(key))
        note("widens", side === "input" ? "now optional" : "may now be absent");
      contents.members.push(member);
    } else if (side === "output") {
      note("narrows", "field added");
      if (!isClosed(member.before) && !isFree(member.before)) contents.members.push(member);
    } else {
      if (isRequired.has(key)) note("narrows", `required ${noun} added`);
      else note("widens", `optional ${noun} added`);
      // An object that lists its properties and is silent on others is taken to mean that list.
      const wasUnused = isClosed(member.before) || (member.before.length === 0 && (isRoot || had.size > 0));
      if (!wasUnused) contents.members.push(member);
    }
  }
  return contents;
}

function compareObjects(before: TypedBranch, after: TypedBranch, side: SchemaSide, isRoot: boolean): Contents {
  const { differences, members } = compareDeclaredKeys(before, after, side, isRoot);
  const rest: SharedMember = { step: "values", before: schemasForOtherKeys(before), after: schemasForOtherKeys(after) };
  const [had, has] = [keyPatterns(before), keyPatterns(after)];
  for (const pattern of new Set([...had, ...has])) {
    if (had.has(pattern) && has.has(pattern)) {
      const [was, is] = [schemasForOtherKeys(before, pattern), schemasForOtherKeys(after, pattern)];
      members.push({ step: "values", before: was, after: is });
      continue;
    }
    // Patterns may overlap, so the effect is known only if the version without this one allowed no such key.
    const onlyWidens = had.size === 0 && isClosed(rest.before);
    const onlyNarrows = has.size === 0 && isClosed(rest.after);
    const message = `key pattern ${quote(pattern)} ${has.has(pattern) ? "added" : "removed"}`;
    differences.push({ effect: effectOf(!onlyWidens, !onlyNarrows) ?? "shifts", message });
  }
  const others = `undeclared ${side === "output" ? "fields" : isRoot ? "parameters" : "properties"}`;
  if (isClosed(rest.before) && isFree(rest.after)) {
    // Allowing more output fields is compatible, just as adding one is.
    differences.push({ effect: side === "input" ? "widens" : "neutral", message: `${others} are now allowed` });
  } else if (isFree(rest.before) && isClosed(rest.after)) {
    differences.push({ effect: "narrows", message: `${others} are no longer allowed` });
  } else members.push(rest);
  members.push({ step: "keys", before: schemasForNames(before), after: schemasForNames(after) });
  return { differences, members };
}

/** How the members of two branches of one kind differ, and the members that are still to be compared. */
export function compareContents(before: TypedBranch, after: TypedBranch, side: SchemaSide, isRoot: boolean): Contents {
  if (before.kind === "object") return compareObjects(before, after, side, isRoot);
  return { differences: [], members: before.kind === "array" ? sharedItems(before, after) : [] };
}
