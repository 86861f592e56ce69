import { hash } from "node:crypto";
import { CouldNotRun } from "../../support/could-not-run.js";
import { isObject } from "../../support/json.js";
import { ANTHROPIC_STOPS } from "../../targets/providers/anthropic.js";
import { bedrock } from "../../targets/providers/bedrock.js";
import { type Api, bearer, type ReadVariable, type Signer, type Turn, withResults } from "../api.js";

/** Without a limit, each request reserves the model's maximum from the quota. */
const MAX_TOKENS = 4096;

interface Converse {
  output: { message: { content: { text?: string }[] } };
  stopReason?: string;
  usage?: Record<string, unknown>;
}

interface Message {
  role: string;
  content: object[];
}

function message({ role, text, calls }: Turn): Message {
  const uses = calls.map(({ call: { id, name, arguments: input } }) => ({ toolUse: { toolUseId: id, name, input } }));
  return { role, content: text ? [{ text }, ...uses] : uses };
}

/** Converse refuses two messages in a row from one role. Some models refuse results and text in one, too. */
function alternating(messages: readonly Message[]): Message[] {
  const merged: Message[] = [];
  for (const { role, content } of messages) {
    const last = merged.at(-1);
    if (last?.role !== role) merged.push({ role, content });
    else if (!last.content.some((block) => "toolResult" in block)) last.content.push(...content);
    else merged.push({ role: "assistant", content: [{ text: "Done." }] }, { role, content });
  }
  return merged;
}

function regionOf(variable: ReadVariable): string {
  const region = variable("AWS_REGION", "AWS_DEFAULT_REGION") ?? "";
  // It becomes part of the host name that the key is sent to.
  if (/^[a-z\d-]+$/.test(region)) return region;
  throw new CouldNotRun("bedrock needs a region. Set AWS_REGION, for example to us-east-1.");
}

function signer(variable: ReadVariable): Signer | undefined {
  const accessKeyId = variable("AWS_ACCESS_KEY_ID");
  const secretAccessKey = variable("AWS_SECRET_ACCESS_KEY");
  const sessionToken = variable("AWS_SESSION_TOKEN");
  if (!accessKeyId || !secretAccessKey) return undefined;
  const scope = { accessKeyId, secretAccessKey, sessionToken, service: "bedrock", region: regionOf(variable) };
  return {
    secrets: [accessKeyId, secretAccessKey, sessionToken],
    sign: async (url, unsigned, body) => {
      const { AwsV4Signer } = await import("aws4fetch");
      const headers = { ...Object.fromEntries(unsigned), "x-amz-content-sha256": hash("sha256", body) };
      return (await new AwsV4Signer({ ...scope, url, headers, body, allHeaders: true }).sign()).headers;
    },
  };
}

export const bedrockApi: Api<Converse> = {
  keyVariables: ["AWS_BEARER_TOKEN_BEDROCK"],
  baseUrlVariables: ["AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"],
  defaultBaseUrl: (variable) => `https://bedrock-runtime.${regionOf(variable)}.amazonaws.com`,
  path: (model) => `/model/${encodeURIComponent(model)}/converse`,
  headers: (key) => ({ authorization: bearer(key) }),
  signer,
  body: ({ system, turns, tools }) => ({
    messages: alternating(withResults(turns, message, bedrock.exchange.messages) as Message[]),
    system: system && [{ text: system }],
    toolConfig: { tools },
    inferenceConfig: { maxTokens: MAX_TOKENS },
  }),
  stopReasons: ANTHROPIC_STOPS,
  read: ({ output, stopReason, usage }) => ({
    stopReason,
    isWellFormed: output.message.content.every(isObject),
    texts: output.message.content.map(({ text }) => text),
    inputTokens: [usage?.inputTokens, usage?.cacheReadInputTokens, usage?.cacheWriteInputTokens],
    outputTokens: [usage?.outputTokens],
  }),
};
