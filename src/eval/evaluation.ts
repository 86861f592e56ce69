import path from "node:path";
import { cacheFolder } from "../project/cache.js";
import { loadConfig } from "../project/config.js";
import { getOrInsert, innerMap } from "../support/groups.js";
import { getOwn, isObject, isText } from "../support/json.js";
import { toStrictValue } from "../targets/strict/encode-value.js";
import { estimateTokens } from "../tokens/estimate.js";
import type { EarlierCall, Turn } from "./api.js";
import { apis } from "./apis/index.js";
import { askAll } from "./ask.js";
import { type Case, findCasesFile, readCases } from "./cases.js";
import { earlierTools } from "./earlier.js";
import { endpointOf } from "./endpoint.js";
import type { ModelReply } from "./reply.js";
import { type ModelRequest, ReplyCache } from "./reply-cache.js";
import { type ScoredRun, scoreReply } from "./score.js";
import { currentTools, type EvalOptions, type SentTools } from "./sent-tools.js";
import { compareRuns, gainOf, summariseRuns, suspectsOf, uncoveredTools } from "./summarise.js";
import type { EvalCase, EvaluateOptions, EvaluateResult, TokenCount } from "./types.js";

function turnsOf({ messages = [], prompt }: Case, { tools }: SentTools): Turn[] {
  let count = 0;
  const earlier = messages.map(({ role, content: text = "", calls = [] }) => ({
    role,
    text,
    calls: calls.map(({ tool: name, arguments: plain = {}, result }): EarlierCall => {
      const { strictSchema, original } = tools.get(name) ?? {};
      const sentSchema = original?.strictSchema ?? strictSchema;
      // Mistral's server takes only ids of nine letters and digits.
      const id = `call${String(++count).padStart(5, "0")}`;
      return {
        call: {
          id,
          name,
          arguments: (sentSchema && toStrictValue(plain, sentSchema, sentSchema)) ?? plain,
          state: "whole",
        },
        failed: false,
        pieces: [{ type: "text", text: isText(result) ? result : JSON.stringify(result) }],
        value: result,
      };
    }),
  }));
  return [...earlier, { role: "user", text: prompt, calls: [] }];
}

function withField(holder: unknown, [key = "", ...rest]: string[], value: unknown): object {
  const own = isObject(holder) ? holder : {};
  return { ...own, [key]: rest.length === 0 ? value : withField(getOwn(own, key), rest, value) };
}

export function requestBody(asked: Case, sentTools: SentTools, { target, model, set = {} }: EvaluateOptions): string {
  const turns = turnsOf(asked, sentTools);
  const body = apis[target].body({ model, system: asked.system, turns, tools: sentTools.definitions });
  return JSON.stringify(Object.entries(set).reduce((all, [key, value]) => withField(all, key.split("."), value), body));
}

export interface DryRun {
  cases: { name: string; runs: [] }[];
  /** The requests and their input tokens are those of a run with an empty cache. */
  summary: { cases: number; requests: number; estimatedTokens: number; uncovered: string[] };
}

/** Checked cases and the requests for them. Nothing has been sent. */
export interface Evaluation {
  dryRun(): DryRun;
  run(onProgress?: (done: number, total: number) => void): Promise<EvaluateResult>;
}

const tokensOf = (replies: readonly ModelReply[]): TokenCount => ({
  input: replies.reduce((sum, { tokens }) => sum + tokens.input, 0),
  output: replies.reduce((sum, { tokens }) => sum + tokens.output, 0),
});

/** `options` have been checked, and `cwd` is a real path. */
export async function prepareEvaluation(options: EvalOptions, onStep?: (step: string) => void): Promise<Evaluation> {
  const { cwd, target, against, runs = 1, minPass = 1 } = options;
  const config = loadConfig(options);
  const file = options.file === undefined ? findCasesFile(cwd, config.root) : path.resolve(cwd, options.file);
  const today = await currentTools(options, config, onStep);
  const cases = readCases(file, cwd, today.tools);
  const earlier = against === undefined ? undefined : earlierTools(against, today, options);
  const uncovered = uncoveredTools(cases, today);

  // Equal requests are sent once, so that unchanged definitions cannot differ by chance.
  const byBody = new Map<string, ModelRequest[]>();
  const byCase = new Map<Case, Map<SentTools, ModelRequest[]>>();
  for (const one of cases) {
    for (const offered of earlier ? [today, earlier] : [today]) {
      const body = requestBody(one, offered, options);
      const make = (): ModelRequest[] => Array.from({ length: runs }, (_, run) => ({ body, run, name: one.name }));
      innerMap(byCase, one).set(offered, getOrInsert(byBody, body, make));
    }
  }
  // Every case is asked once before any is asked again, so that one bad case is not taken for a broken server.
  const requests = [...byBody.values()].flat().sort((a, b) => a.run - b.run);

  const dryRun = (): DryRun => {
    const estimatedTokens = runs * [...byBody.keys()].reduce((sum, body) => sum + estimateTokens(JSON.parse(body)), 0);
    return {
      cases: cases.map(({ name }) => ({ name, runs: [] })),
      summary: { cases: cases.length, requests: requests.length, estimatedTokens, uncovered },
    };
  };

  const run: Evaluation["run"] = async (onProgress) => {
    const endpoint = endpointOf(options);
    const folder = options.cache === false ? undefined : path.join(cacheFolder(config.root), "eval");
    const cache = new ReplyCache(folder, target, endpoint.identity);
    const replies = new Map(requests.map((request) => [request, cache.load(request)]));
    const cached = [...replies.values()].filter((reply) => reply !== undefined);
    const unsent = requests.filter((request) => !replies.get(request));
    let done = cached.length;
    onProgress?.(done, requests.length);
    const fresh = await askAll(unsent, endpoint, cache, options, cached.length > 0, () => {
      done++;
      onProgress?.(done, requests.length);
    });
    for (const [at, request] of unsent.entries()) replies.set(request, fresh[at]);

    const score = (one: Case, offered: SentTools): ScoredRun[] =>
      (byCase.get(one)?.get(offered) ?? []).map((request) =>
        scoreReply(one.calls, replies.get(request) as ModelReply, offered),
      );
    const allScored: ScoredRun[][] = [];
    const gains: number[] = [];
    const results = cases.map((one): EvalCase => {
      const scored = score(one, today);
      allScored.push(scored);
      const result: EvalCase = {
        name: one.name,
        ...one.place,
        expected: one.calls.map((call) => ({ tool: call.tool, arguments: call.arguments })),
        runs: scored.map(({ run }) => run),
        mend: suspectsOf(
          scored.flatMap(({ blamed }) => blamed),
          today,
          cwd,
        ),
        ...(earlier && { before: score(one, earlier).map(({ run }) => run) }),
      };
      // A case that could not have passed before would count as better, and could hide those that got worse.
      const wasPossible = one.calls.every((call) => call.isPossibleWith(earlier?.tools.get(call.tool)));
      const gain = wasPossible ? gainOf(result) : Number.NaN;
      if (!Number.isNaN(gain)) gains.push(gain);
      return gain ? { ...result, change: gain > 0 ? "better" : "worse" } : result;
    });
    const retried = fresh.filter(({ wasRetried }) => wasRetried).length;
    const summary = {
      ...summariseRuns(allScored.flat(), cases.length),
      uncovered,
      requests: fresh.length,
      ...(retried > 0 && { retried }),
      tokens: tokensOf(fresh),
      cached: cached.length,
      cachedTokens: tokensOf(cached),
      ...(against !== undefined && { against: compareRuns(results, gains, against) }),
    };
    return { ok: summary.passRate >= minPass, cases: results, summary };
  };
  return { dryRun, run };
}
