import { PATTERN_DEADLINE_MS, withinDeadline } from "../../definitions/deadline.js";
import { collectInto, type Problem } from "../../model/finding.js";
import type { Tool } from "../../model/tool.js";
import { requiredOf } from "../../schema/members.js";
import { appendPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { mapChildren } from "../../schema/walk.js";
import { getOrInsert } from "../../support/groups.js";
import { isObject, type Json } from "../../support/json.js";
import { quote } from "../../support/quote.js";
import { Checker, findIssues } from "../../validate/check-value.js";
import type { Issue } from "../../validate/issue.js";
import { type Subject, sideOf } from "../subject.js";

type Sampled = Omit<Subject, "generated" | "moves">;

/** An explanation may go through all of a large enum, so only a tool's first faults get one. */
const MOST_EXPLAINED = 50;

/** A value that a definition gives as valid. */
interface Sample {
  kind: "default" | "example";
  value: Json;
  pointer: string;
  schema: Schema;
  root: Schema;
  /** It is the default of a property that may be left out. */
  isOfOptional?: boolean;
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
    const required = new Map<Schema, Set<unknown>>();
    for (const { schema, pointer, keyword, key, parent } of nodes) {
      addExamples(schema.examples, pointer, schema, root);
      if (schema.default === undefined) continue;
      const owner = keyword === "properties" ? parent?.schema : undefined;
      const isOfOptional = owner && !getOrInsert(required, owner, () => new Set(requiredOf(owner))).has(key);
      samples.push({
        kind: "default",
        value: schema.default,
        pointer: `${pointer}/default`,
        schema,
        root,
        isOfOptional,
      });
    }
  }
  return samples;
}

function sampleHint({ kind, value }: Sample, generated: boolean): string {
  if (kind === "example") return `correct the ${generated ? "@example" : "example"}: models copy what they are shown`;
  if (generated) return "change the initializer or @default, or the tag that it breaks";
  return value === null ? 'remove "default", or allow null' : "change the default, or the keyword that it breaks";
}

/** Tells `onFault` of each sample that fails its schema. If a pattern takes too long on one, reports that and stops. */
function checkInTime(subject: Sampled, onFault?: (sample: Sample, issue: Issue | undefined) => void): boolean {
  const samples = samplesOf(subject);
  let current: Sample | undefined;
  const checkAll = (): void => {
    let faults = 0;
    for (current of samples) {
      const { value, schema, root } = current;
      if (new Checker(root).allows(value, schema)) continue;
      const [issue] = ++faults > MOST_EXPLAINED ? [] : findIssues(value, schema, root);
      onFault?.(current, issue);
    }
  };
  const mayBeSlow = subject.sides.some(({ nodes }) =>
    nodes.some(({ schema }) => schema.pattern ?? schema.patternProperties),
  );
  if (samples.length === 0 || !mayBeSlow) checkAll();
  else if (!withinDeadline(checkAll) && current) {
    const { kind, pointer } = current;
    const message = `the ${kind} takes a pattern more than ${PATTERN_DEADLINE_MS / 1000} seconds to check`;
    subject.report(`invalid-${kind}`, pointer, message, "rewrite the pattern without a repeat inside a repeat");
    return false;
  }
  return true;
}

export function checkDefaultsAndExamples(subject: Subject): void {
  checkInTime(subject, (sample, issue) => {
    const { kind, value, pointer } = sample;
    if (value === null && sample.isOfOptional && !subject.generated) {
      const hint = 'remove "default": a property that is not required may be left out already';
      subject.report("null-default", pointer, "the default is null, which the schema refuses", hint);
      return;
    }
    const what = isObject(value) ? `the ${kind}` : `the ${kind} ${quote(value)}`;
    const message = [`${what} fails its schema`, issue?.path, issue?.message].filter(Boolean).join(": ");
    subject.report(`invalid-${kind}`, pointer, message, sampleHint(sample, subject.generated));
  });
}

function withoutSamples({ default: _default, examples: _examples, ...schema }: Schema): Schema {
  return mapChildren(schema, withoutSamples);
}

/**
 * Makes tools safe to export. An export checks defaults and examples with no deadline, as it also runs outside Node,
 * so if a pattern does not finish on one of them, the tool loses them all and a problem says why.
 */
export function withoutSlowSamples(tools: readonly Tool[]): { tools: Tool[]; problems: Problem[] } {
  const problems: Problem[] = [];
  const safe = tools.map((tool, index): Tool => {
    const input = sideOf(tool.input, "/input");
    if (checkInTime({ tool, input, sides: [input], report: collectInto(problems, index) })) return tool;
    return { ...tool, input: withoutSamples(tool.input), examples: undefined };
  });
  return { tools: safe, problems };
}
