import { findIssues } from "../../schema/check-value.js";
import { isObject, type Json } from "../../schema/json.js";
import { appendPointer } from "../../schema/pointer.js";
import type { Schema } from "../../schema/schema.js";
import { withinDeadline } from "../deadline.js";
import { quote } from "../quote.js";
import type { Subject } from "../subject.js";

const DEADLINE_MS = 2000;

/** A value that a definition gives as valid. */
interface Sample {
  kind: "default" | "example";
  value: Json;
  pointer: string;
  schema: Schema;
  root: Schema;
}

function samplesOf({ tool, input, sides }: Subject): Sample[] {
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

function hintFor({ kind, value }: Sample, generated: boolean): string {
  if (kind === "example") return `correct the ${generated ? "@example" : "example"}: models copy what they are shown`;
  if (generated) return "change the initializer or @default, or the tag that it breaks";
  return value === null
    ? 'remove "default": a property that is not required may be left out already'
    : "change the default, or the keyword that it breaks";
}

export function checkDefaultsAndExamples(subject: Subject): void {
  const { sides, generated, report } = subject;
  const samples = samplesOf(subject);
  let current: Sample | undefined;
  const checkAll = (): void => {
    for (current of samples) {
      const { kind, value, pointer, schema, root } = current;
      const [issue] = findIssues(value, schema, root);
      if (!issue) continue;
      const what = isObject(value) ? `the ${kind}` : `the ${kind} ${quote(value)}`;
      const message = `${what} fails its schema: ${issue.path === "" ? "" : `${issue.path}: `}${issue.message}`;
      report(`invalid-${kind}`, pointer, message, hintFor(current, generated));
    }
  };
  const runsPatterns =
    samples.length > 0 &&
    sides.some(({ nodes }) => nodes.some(({ schema }) => schema.pattern ?? schema.patternProperties));
  if (!runsPatterns) checkAll();
  else if (!withinDeadline(DEADLINE_MS, checkAll) && current) {
    const message = `the ${current.kind} takes a pattern more than ${DEADLINE_MS / 1000} seconds to check`;
    report(`invalid-${current.kind}`, current.pointer, message, "rewrite the pattern without a repeat inside a repeat");
  }
}
