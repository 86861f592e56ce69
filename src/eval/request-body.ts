import { isText } from "../support/json.js";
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

export function requestBody(asked: Case, offered: OfferedSet, { target, model }: EvaluateOptions): string {
  const turns = turnsOf(asked, offered);
  return JSON.stringify(apis[target].body({ model, system: asked.system, turns, tools: offered.definitions }));
}
