// The Check view: `lint`, `lint --fix` and `convert` on pasted text.
import { convert } from "../convert/convert.js";
import { readDefinitions } from "../definitions/read-definitions.js";
import { decodeFile } from "../disk/encoding.js";
import type { RuleSettings } from "../lint/findings.js";
import { review } from "../lint/lint.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { uniqueBy } from "../support/groups.js";
import { estimateEntry } from "../tokens/estimate.js";
import type { PageApi, Unreadable } from "./api.js";
import { forCheck } from "./hints.js";
import { showDefinition } from "./show-definition.js";

const FILE = "<stdin>";

/** The command line's message starts with the file's name, which pasted text does not have. */
function unreadableFrom({ message: whole }: CouldNotRun): Unreadable {
  const [, line, column, message = whole] = /^<stdin>(?::(\d+):(\d+))?: (.*)$/s.exec(whole) ?? [];
  return line === undefined ? { message } : { message, line: Number(line), column: Number(column) };
}

export function textApi(rules: () => RuleSettings | undefined): Pick<PageApi, "decode" | "check" | "fix" | "convert"> {
  return {
    decode: ({ name, base64 }) => decodeFile(Buffer.from(base64, "base64"), name).text,

    check({ text, target, strict }) {
      const options = { target, strict, rules: rules() };
      try {
        const { final, findings } = review(readDefinitions(text, FILE), options);
        // A tool that several requests repeat counts once.
        const distinct = uniqueBy(final.entries, ({ identity }) => identity);
        return {
          findings: findings.map(forCheck),
          tools: distinct.length,
          tokens: distinct.reduce((sum, { node }) => sum + estimateEntry(node), 0),
          targets: [...new Set(final.entries.map((entry) => entry.target))],
        };
      } catch (error) {
        if (!(error instanceof CouldNotRun)) throw error;
        return { unreadable: unreadableFrom(error), findings: [], tools: 0, tokens: 0, targets: [] };
      }
    },

    fix({ text, target, strict }) {
      const options = { target, strict, fix: true, rules: rules() };
      const { final, findings } = review(readDefinitions(text, FILE), options);
      return { text: final.text, findings };
    },

    convert({ text, target, strict }) {
      const { ok, definitions, findings } = convert(text, { target, strict, rules: rules() });
      return { ...(ok && { definition: showDefinition(definitions) }), findings: findings.map(forCheck) };
    },
  };
}
