import type { Subschema } from "../schema/schema.js";
import { quote } from "../support/quote.js";
import { type Difference, effectOf, type SchemaSide, type Step } from "./difference.js";
import {
  declaredKeys,
  keyPatterns,
  mostItems,
  prefixLength,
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

interface ObjectPosition {
  side: SchemaSide;
  isRoot: boolean;
}

const STRING_KEY: Subschema = { type: "string" };

const isClosed = (schemas: Subschema[]): boolean => schemas.includes(false);
const isFree = (schemas: Subschema[]): boolean =>
  schemas.every((schema) => schema === true || (schema !== false && Object.keys(schema).length === 0));

function compareArrays(before: TypedBranch, after: TypedBranch): Contents {
  const prefix = Math.max(prefixLength(before), prefixLength(after));
  // A position that only one version has is a change of maxItems, which is reported as such.
  const positions = Math.min(prefix + 1, mostItems(before), mostItems(after));
  const members: SharedMember[] = [];
  for (let index = 0; index < positions; index++) {
    const step = index < prefix ? { index } : "items";
    members.push({ step, before: schemasAtIndex(before, index), after: schemasAtIndex(after, index) });
  }
  return { differences: [], members };
}

function compareDeclaredKeys(
  before: TypedBranch,
  after: TypedBranch,
  { side, isRoot }: ObjectPosition,
  contents: Contents,
): void {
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
}

function compareOtherKeys(
  before: TypedBranch,
  after: TypedBranch,
  { side, isRoot }: ObjectPosition,
  contents: Contents,
): void {
  const rest: SharedMember = { step: "values", before: schemasForOtherKeys(before), after: schemasForOtherKeys(after) };
  const [had, has] = [keyPatterns(before), keyPatterns(after)];
  for (const pattern of new Set([...had, ...has])) {
    if (had.has(pattern) && has.has(pattern)) {
      const [was, is] = [schemasForOtherKeys(before, pattern), schemasForOtherKeys(after, pattern)];
      contents.members.push({ step: "values", before: was, after: is });
      continue;
    }
    // Patterns may overlap, so the effect is known only if the version without this one allowed no such key.
    const onlyWidens = had.size === 0 && isClosed(rest.before);
    const onlyNarrows = has.size === 0 && isClosed(rest.after);
    const message = `key pattern ${quote(pattern)} ${has.has(pattern) ? "added" : "removed"}`;
    contents.differences.push({ effect: effectOf(!onlyWidens, !onlyNarrows) ?? "shifts", message });
  }
  const others = `undeclared ${side === "output" ? "fields" : isRoot ? "parameters" : "properties"}`;
  if (isClosed(rest.before) && isFree(rest.after)) {
    // Allowing more output fields is compatible, just as adding one is.
    contents.differences.push({
      effect: side === "input" ? "widens" : "neutral",
      message: `${others} are now allowed`,
    });
  } else if (isFree(rest.before) && isClosed(rest.after)) {
    contents.differences.push({ effect: "narrows", message: `${others} are no longer allowed` });
  } else contents.members.push(rest);
}

/** How the members of two branches of one kind differ, and the members that are still to be compared. */
export function compareContents(before: TypedBranch, after: TypedBranch, place: ObjectPosition): Contents {
  if (before.kind === "array") return compareArrays(before, after);
  const contents: Contents = { differences: [], members: [] };
  if (before.kind !== "object") return contents;
  compareDeclaredKeys(before, after, place, contents);
  compareOtherKeys(before, after, place, contents);
  const namesOf = ({ parts }: TypedBranch): Subschema[] => [
    STRING_KEY,
    ...parts.map((part) => part.propertyNames ?? true),
  ];
  contents.members.push({ step: "keys", before: namesOf(before), after: namesOf(after) });
  return contents;
}
