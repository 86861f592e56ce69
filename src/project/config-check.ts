import { isRuleName, rules } from "../model/rules.js";
import { targetNames } from "../model/target-names.js";
import { getOwn, isObject } from "../support/json.js";
import { suggestChoice } from "../support/wording.js";
import type { JsonPath } from "./jsonc.js";
import type { GenerateOptions } from "./options.js";

export interface Fault {
  path: JsonPath;
  message: string;
}

type Check = (value: unknown, path: JsonPath) => Fault[];

/** Words that people reach for, often because a flag has that name. */
const MISPLACED: Readonly<Record<string, string>> = {
  out: 'Write "outputs": [{ "file": "tools.json" }].',
  target: 'Write "outputs": [{ "file": "tools.json", "target": "anthropic" }].',
  targets: 'Write "outputs": [{ "file": "tools.json", "target": "anthropic" }].',
  tsconfig: 'Did you mean "project"?',
  paths: 'Did you mean "include"?',
  files: 'Did you mean "include"?',
  ignore: 'Did you mean "exclude"?',
};

function nameOf(path: JsonPath): string {
  const name = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
  return name ? `"${name.slice(1)}"` : "the configuration";
}

function mustBe(expected: string, value: unknown, path: JsonPath): Fault[] {
  const found = Array.isArray(value) ? "a list" : isObject(value) ? "an object" : JSON.stringify(value);
  return [{ path, message: `${nameOf(path)} must be ${expected}, not ${found}.` }];
}

function simple(expected: string, holds: (value: unknown) => boolean): Check {
  return (value, path) => (holds(value) ? [] : mustBe(expected, value, path));
}

function wholeNumber(least: number): Check {
  return simple(`a whole number, ${least} or more`, (value) => Number.isInteger(value) && Number(value) >= least);
}

function oneOf(choices: readonly string[]): Check {
  return (value, path) => {
    if (typeof value !== "string") return mustBe(`one of "${choices.join('", "')}"`, value, path);
    if (choices.includes(value)) return [];
    return [{ path, message: `${nameOf(path)} cannot be ${JSON.stringify(value)}. ${suggestChoice(value, choices)}` }];
  };
}

function listOf(item: Check, example: string): Check {
  return (value, path) =>
    Array.isArray(value)
      ? value.flatMap((entry, index) => item(entry, [...path, index]))
      : mustBe(`a list such as [${example}]`, value, path);
}

function objectOf(keys: Readonly<Record<string, Check>>, example: string, required: readonly string[] = []): Check {
  return (value, path) => {
    if (!isObject(value)) return mustBe(`an object such as ${example}`, value, path);
    const faults = Object.entries(value).flatMap(([key, entry]): Fault[] => {
      const at = [...path, key];
      const check = getOwn(keys, key);
      if (check) return check(entry, at);
      const advice = (path.length === 0 && getOwn(MISPLACED, key)) || suggestChoice(key, Object.keys(keys));
      return [{ path: at, message: `unknown key ${nameOf(at)}. ${advice}` }];
    });
    const missing = required.filter((key) => !Object.hasOwn(value, key));
    return [...faults, ...missing.map((key) => ({ path, message: `${nameOf(path)} needs a "${key}".` }))];
  };
}

function filePath(value: unknown, path: JsonPath): Fault[] {
  if (typeof value !== "string" || value === "") return mustBe("a path", value, path);
  // "src\tools" is valid JSON, with a tab in it.
  if (!/\p{Cc}/u.test(value)) return [];
  return [{ path, message: `${nameOf(path)} holds a control character: a backslash must be doubled, or write /.` }];
}

const boolean = simple("true or false", (value) => typeof value === "boolean");
const paths = listOf(filePath, '"src/tools"');
const severity = oneOf(["error", "warning", "info", "off"]);

function checkInclude(value: unknown, path: JsonPath): Fault[] {
  if (!Array.isArray(value) || value.length > 0) return paths(value, path);
  return [{ path, message: '"include" is empty, so no tool could be found. Name a path, or leave the key out.' }];
}

function checkRule(name: string, setting: unknown, path: JsonPath): Fault[] {
  if (!isRuleName(name)) {
    const advice = suggestChoice(name, Object.keys(rules)) || "The rules are listed in toolgen's docs/rules.md.";
    return [{ path, message: `unknown rule ${JSON.stringify(name)}. ${advice}` }];
  }
  if (!rules[name].fixed || setting === "error") return severity(setting, path);
  return [{ path, message: `"${name}" is always an error: no truthful output exists while it fires.` }];
}

function checkRules(value: unknown, path: JsonPath): Fault[] {
  if (!isObject(value)) return mustBe('an object such as { "untyped-value": "off" }', value, path);
  return Object.entries(value).flatMap(([name, setting]) => checkRule(name, setting, [...path, name]));
}

const OUTPUT_EXAMPLE = '{ "file": "tools.json", "target": "mcp" }';
const output = objectOf({ file: filePath, target: oneOf(targetNames), strict: boolean }, OUTPUT_EXAMPLE, ["file"]);

const configuration = objectOf(
  {
    $schema: simple("text", (value) => typeof value === "string"),
    project: filePath,
    include: checkInclude,
    exclude: paths,
    strict: boolean,
    outputs: listOf(output, OUTPUT_EXAMPLE),
    module: filePath,
    naming: oneOf(["snake_case"]),
    rules: checkRules,
    maxWarnings: wholeNumber(0),
    tokenBudget: wholeNumber(1),
  },
  '{ "strict": true }',
);

/** Every mistake in a parsed configuration. It accepts exactly what config.schema.json does. */
export function checkConfig(value: unknown): Fault[] {
  return configuration(value, []);
}

const optionChecks: Readonly<Record<keyof GenerateOptions, Check>> = {
  cwd: filePath,
  config: filePath,
  paths,
  project: filePath,
  target: oneOf(targetNames),
  strict: boolean,
  out: filePath,
  module: filePath,
  check: boolean,
  cache: boolean,
  full: boolean,
  maxWarnings: wholeNumber(0),
};

/** Every mistake in the argument of `generate`, which plain JavaScript may call too. */
export function checkOptions(options: unknown): Fault[] {
  const given = isObject(options)
    ? Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined))
    : options;
  return objectOf(optionChecks, "{ check: true }")(given, ["options"]);
}
