import { PATTERN_DEADLINE_MS, withinDeadline } from "../../definitions/deadline.js";
import { appendPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { isObject, type Json } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import type { Objection } from "../../targets/target.js";
import { findIssues } from "../../validate/check-value.js";
import type { Subject } from "../subject.js";

type Sampled = Pick<Subject, "tool" | "input" | "sides">;

/** A value that a definition gives as valid. */
interface Sample {
  kind: "default" | "example";
  value: Json;
  pointer: string;
  schema: Schema;
  root: Schema;
}

function samplesOf({ tool, input, sides }: Sampled): Sample[] {
  const samples: Sample[] = [];
  const addExamples = (examples: unknown, owner: string, schema: Schema, root: Schema): void => {
    for (const [at, value] of Array.isArray(examples) ? examples.entries() : []) {
      samples.push({ kind: "example", value, pointer: appendPointer(owner, "examples", at), schema, root });
    }
  };
  addExamples(tool.examples, "", input.root, input.root);
  for (const { root, nodes } of sides) {
    for (const { schema, pointer } of nodes) {
      addExamples(schema.examples, pointer, schema, root);
      if (schema.default === undefined) continue;
      samples.push({ kind: "default", value: schema.default, pointer: `${pointer}/default`, schema, root });
    }
  }
  return samples;
}

function sampleHint({ kind, value }: Sample, generated: boolean): string {
  if (kind === "example") return `correct the ${generated ? "@example" : "example"}: models copy what they are shown`;
  if (generated) return "change the initializer or @default, or the tag that it breaks";
  return value === null
    ? 'remove "default": a property that is not required may be left out already'
    : "change the default, or the keyword that it breaks";
}

export function hasPatterns({ sides }: Sampled): boolean {
  return sides.some(({ nodes }) => nodes.some(({ schema }) => schema.pattern ?? schema.patternProperties));
}

/** Checks each sample, until a pattern takes too long on one. */
export function checkInTime(subject: Sampled, check: (sample: Sample) => void): Objection | undefined {
  const samples = samplesOf(subject);
  let current: Sample | undefined;
  const checkAll = (): void => {
    for (current of samples) check(current);
  };
  if (samples.length === 0 || !hasPatterns(subject)) checkAll();
  else if (!withinDeadline(PATTERN_DEADLINE_MS, checkAll) && current) {
    const { kind, pointer } = current;
    const message = `the ${kind} takes a pattern more than ${PATTERN_DEADLINE_MS / 1000} seconds to check`;
    return { rule: `invalid-${kind}`, pointer, message, hint: "rewrite the pattern without a repeat inside a repeat" };
  }
  return undefined;
}

export function checkDefaultsAndExamples(subject: Subject): void {
  const { generated, report } = subject;
  const slow = checkInTime(subject, (sample) => {
    const { kind, value, pointer, schema, root } = sample;
    const [issue] = findIssues(value, schema, root);
    if (!issue) return;
    const what = isObject(value) ? `the ${kind}` : `the ${kind} ${quote(value)}`;
    const message = `${what} fails its schema: ${issue.path === "" ? "" : `${issue.path}: `}${issue.message}`;
    report(`invalid-${kind}`, pointer, message, sampleHint(sample, generated));
  });
  if (slow) report(slow.rule, slow.pointer, slow.message, slow.hint ?? "");
}
