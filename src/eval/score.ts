import { attempt } from "../disk/files.js";
import { decode } from "../runtime/arguments/decode.js";
import { fromStrict } from "../runtime/arguments/from-strict.js";
import { DEFAULT_LIMITS, NO_LIMITS } from "../runtime/arguments/limits.js";
import { defaulting } from "../runtime/arguments/revive.js";
import { snapshot } from "../runtime/arguments/snapshot.js";
import type { CallResult } from "../runtime/types.js";
import { isText, type Json, parseOrUndefined, unicodeEscapes } from "../support/json.js";
import { quote } from "../support/quote.js";
import type { RequestedCall } from "../targets/exchange.js";
import { Checker } from "../validate/check-value.js";
import { pathText } from "../validate/issue.js";
import { mapValue } from "../validate/map-value.js";
import type { ExpectedCall } from "./cases.js";
import { pairUp } from "./pairing.js";
import type { ModelReply } from "./reply.js";
import type { SentTool, SentTools } from "./sent-tools.js";
import type { EvalRun, Verdict } from "./types.js";

/**
 * Reads arguments as the runtime does, into plain JSON with every default. It repairs nothing: a call that needs repair
 * is one that the model got wrong.
 */
function readSentArguments(tool: SentTool, sent: unknown): CallResult<unknown> {
  const read = decode(tool, sent, { strictSchema: tool.strictSchema, repair: false, limits: DEFAULT_LIMITS });
  if (!read.ok) return read;
  // The copy turns a Date or a Map back into JSON. Defaults may have taken it past the limits.
  const value = snapshot(read.value, NO_LIMITS);
  const { input, strictSchema } = tool.original ?? { input: tool.input };
  const plain = strictSchema ? (attempt(() => fromStrict(value, strictSchema).value) ?? value) : value;
  // The runtime has left out the defaults that a `@schema` applies itself.
  const everyDefault = defaulting(() => true);
  return { ...read, value: attempt(() => mapValue(plain, new Checker(input), everyDefault).value) ?? plain };
}

/** A tool, and the path of an argument if the fault lies there. */
export interface Blame {
  tool: string;
  argument?: string;
}

interface Judgement {
  verdict: Verdict;
  reason?: string;
  blamed?: Blame[];
  /** Each tool that was expected, with the one that was called in its place. */
  confused?: [expected: string, called: string][];
}

export interface ScoredRun extends Required<Pick<Judgement, "blamed" | "confused">> {
  run: EvalRun;
}

/** Gemini and some compatible servers send nothing for a call without arguments. */
const argumentsSent = ({ arguments: sent }: RequestedCall): unknown =>
  isText(sent) && !sent.trim() ? {} : (sent ?? {});

/** Two texts that differ only in a no-break space must not look alike. */
const visible = (value: unknown): string => quote(value).replace(/[^\S ]/g, unicodeEscapes);

/** What is left of `names` when each of `others` has taken one of its own name away. */
function without(names: readonly string[], others: readonly string[]): string[] {
  const paired = pairUp(names, others, (name, other) => name === other);
  return names.filter((_, at) => paired[at] === undefined);
}

function judgeNames(expected: readonly string[], called: readonly string[]): Judgement | undefined {
  const [missing, extra] = [without(expected, called), without(called, expected)];
  const blamed = [...missing, ...extra].map((tool) => ({ tool }));
  if (blamed.length === 0) return undefined;
  const [missed, added] = [missing.join(", "), extra.join(", ")];
  if (extra.length === 0) return { verdict: "no-call", reason: `a call to ${missed} is missing`, blamed };
  if (missing.length === 0) return { verdict: "unwanted-call", reason: `a call to ${added} was not expected`, blamed };
  const confused = [...new Set(missing)].flatMap((one) =>
    [...new Set(extra)].map((other): [string, string] => [one, other]),
  );
  return { verdict: "wrong-tool", reason: `called ${added} instead of ${missed}`, blamed, confused };
}

function judgeArguments(
  expected: readonly ExpectedCall[],
  calls: readonly RequestedCall[],
  { tools }: SentTools,
): Judgement {
  const sent: { tool: string; value: unknown }[] = [];
  for (const call of calls) {
    const tool = tools.get(call.name);
    // Earlier definitions may lack a tool that today's cases expect.
    if (!tool) return { verdict: "wrong-tool", reason: `${call.name} was not offered` };
    const read = readSentArguments(tool, argumentsSent(call));
    if (!read.ok) {
      const { issues } = read.error;
      const faults = issues.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("; ");
      const blamed = issues.map(({ path }) => ({ tool: tool.name, ...(path && { argument: path }) }));
      return { verdict: "invalid-arguments", reason: `${tool.name}: ${faults}`, blamed };
    }
    sent.push({ tool: tool.name, value: read.value });
  }
  const paired = pairUp(expected, sent, ({ tool, differs }, call) => tool === call.tool && !differs(call.value));
  const unmet = expected[paired.indexOf(undefined)];
  const mismatch = unmet?.differs(sent.find((call) => call.tool === unmet.tool && !paired.includes(call))?.value);
  if (!unmet || !mismatch) return { verdict: "pass" };
  const argument = pathText(mismatch.path);
  return {
    verdict: "wrong-arguments",
    reason: `${unmet.tool}: ${argument || "arguments"}: expected ${visible(mismatch.expected)}, got ${visible(mismatch.sent)}`,
    blamed: [{ tool: unmet.tool, ...(argument && { argument }) }],
  };
}

/** Gives one reply its verdict. The choice of tools is judged first, then validity, then the values. */
export function scoreReply(expected: readonly ExpectedCall[], reply: ModelReply, offered: SentTools): ScoredRun {
  const judgement: Judgement =
    reply.error !== undefined
      ? {
          verdict: reply.isRefusal ? "no-call" : reply.isFinal ? "broken-call" : "error",
          reason: reply.error,
          blamed: reply.isFinal ? expected.map(({ tool }) => ({ tool })) : [],
        }
      : (judgeNames(
          expected.map(({ tool }) => tool),
          reply.calls.map(({ name }) => name),
        ) ?? judgeArguments(expected, reply.calls, offered));
  const { verdict, reason, blamed = [], confused = [] } = judgement;
  const calls = reply.calls.map((call) => {
    const sent = argumentsSent(call);
    return { tool: String(call.name), arguments: ((isText(sent) && parseOrUndefined(sent)) || sent) as Json };
  });
  const { text } = reply;
  return { run: { verdict, calls, ...(reason && { reason }), ...(reason && text && { text }) }, blamed, confused };
}
