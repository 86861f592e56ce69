import { getOwn, isObject, isText } from "../support/json.js";
import { spellValue } from "../targets/strict/spell-value.js";
import type { EarlierCall, Turn } from "./api.js";
import { apis } from "./apis/index.js";
import type { Case } from "./cases.js";
import type { OfferedSet } from "./offered.js";
import type { EvaluateOptions } from "./types.js";

function turnsOf({ messages = [], prompt }: Case, { tools }: OfferedSet): Turn[] {
  let count = 0;
  const earlier = messages.map(({ role, content: text = "", calls = [] }) => ({
    role,
    text,
    calls: calls.map(({ tool: name, arguments: plain = {}, result }): EarlierCall => {
      const { spelled, original } = tools.get(name) ?? {};
      const spelling = original?.spelled ?? spelled;
      // Mistral's server takes only ids of nine letters and digits.
      const id = `call${String(++count).padStart(5, "0")}`;
      return {
        call: { id, name, arguments: (spelling && spellValue(plain, spelling, spelling)) ?? plain, state: "whole" },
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

export function requestBody(asked: Case, offered: OfferedSet, { target, model, set = {} }: EvaluateOptions): string {
  const turns = turnsOf(asked, offered);
  const body = apis[target].body({ model, system: asked.system, turns, tools: offered.definitions });
  return JSON.stringify(Object.entries(set).reduce((all, [key, value]) => withField(all, key.split("."), value), body));
}
