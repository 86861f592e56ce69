import { collectInto, type Problem } from "../model/finding.js";
import type { Tool } from "../model/tool.js";
import type { TargetName } from "../targets/index.js";
import { checkBacktracking } from "./rules/backtracking.js";
import { checkHostLengths, checkPortability, checkReferredParameters } from "./rules/hosts.js";
import { checkSchemaValidity } from "./rules/invalid-schema.js";
import { checkInvisibleCharacters } from "./rules/invisible-characters.js";
import { checkHeaders, checkHostParts, findSharedOutputIds } from "./rules/mcp-clients.js";
import { checkOutputForClients } from "./rules/mcp-output-schema.js";
import { checkParameterDescriptions, checkToolDescription } from "./rules/missing-descriptions.js";
import { checkReferences, checkRequiredNames } from "./rules/references.js";
import { checkDefaultsAndExamples } from "./rules/samples.js";
import { checkStatedRanges } from "./rules/stated-range.js";
import { checkStatedValues } from "./rules/stated-values.js";
import { findDuplicateTools, findSimilarDescriptions, findTooManyTools } from "./rules/tool-set.js";
import {
  checkArrayItems,
  checkEmptyEnums,
  checkRanges,
  checkSingleValues,
  checkUntypedValues,
} from "./rules/values.js";
import { checkGuidance, checkParameterList, checkReadOnlyHint, checkRestatedNames } from "./rules/wording.js";
import { type Subject, sideOf } from "./subject.js";

const EVERY_TOOL: ((subject: Subject) => void)[] = [
  checkBacktracking,
  checkSingleValues,
  checkRanges,
  checkDefaultsAndExamples,
  checkToolDescription,
  checkParameterDescriptions,
  checkRestatedNames,
  checkInvisibleCharacters,
  checkStatedRanges,
  checkStatedValues,
  checkReadOnlyHint,
  checkGuidance,
  checkParameterList,
];

/** Only for JSON definitions: a schema read from TypeScript cannot have these faults. */
const HAND_WRITTEN: ((subject: Subject) => void)[] = [
  checkSchemaValidity,
  checkReferences,
  checkRequiredNames,
  checkArrayItems,
  checkEmptyEnums,
  checkUntypedValues,
];

interface CheckOptions {
  generated: boolean;
  targets: readonly TargetName[];
  /** For definitions that are already in a target's form. */
  movesOf?: (index: number) => Subject["moves"];
}

/** Every rule that is neither the reader's nor a provider's, on tools that one request offers together. */
export function checkTools(tools: readonly Tool[], { generated, targets, movesOf }: CheckOptions): Problem[] {
  const checks = generated ? [...EVERY_TOOL] : [...HAND_WRITTEN, ...EVERY_TOOL];
  const isMcp = targets.includes("mcp");
  if (isMcp)
    checks.push(checkHostLengths, checkReferredParameters, checkHostParts, checkHeaders, checkOutputForClients);
  if (isMcp && !generated) checks.push(checkPortability);

  const problems: Problem[] = [];
  for (const [index, tool] of tools.entries()) {
    const input = sideOf(tool.input, "/input");
    const sides = tool.output === undefined ? [input] : [input, sideOf(tool.output, "/output")];
    const moves = movesOf?.(index) ?? (() => false);
    const subject = { tool, generated, input, sides, moves, report: collectInto(problems, index) };
    for (const check of checks) check(subject);
  }
  return [
    ...problems,
    ...findDuplicateTools(tools, generated),
    ...findSimilarDescriptions(tools),
    ...findTooManyTools(tools),
    ...(isMcp ? findSharedOutputIds(tools) : []),
  ];
}
