import fc from "fast-check";
import { expect, test } from "vitest";
import { lint } from "../../src/lint/lint.js";
import { targetNames } from "../../src/model/target-names.js";
import { checkAndRender } from "../../src/project/check.js";
import { Reader } from "../../src/read/reader.js";
import { makeProject } from "../support/project.js";
import { TSCONFIG } from "../support/read.js";

const DECLARATIONS = `import type { Int } from "toolgen";
interface Folder { /** What it is called. */ label: string; /** What lies inside. */ children?: Folder[] }
/** Where a parcel goes. */
interface Address { /** With its number. */ street: string; /** As the post writes it. */ zip?: string | null }
type Nested = string | Nested[] | { [key: string]: Nested };
type Levels = Levels[];
type Pay = { kind: "card"; /** Its last digits. */ digits: string } | { kind: "cash"; /** In cents. */ change?: Int };
enum Deck { Upper = "upper", Lower = "lower" }
/** How sure it is. @minimum 0 @maximum 1 */
type Share = number;
/** A name of at most 9 characters. @maxLength 9 */
type Short = string;
interface Boss { /** Who reports. */ staff: Worker[] }
interface Worker { /** Who leads. */ boss?: Boss; /** Who helps. */ mate?: Worker }
`;

const LEAVES =
  `string; number; boolean; Int; Date; URL; bigint; Uint8Array; unknown; null; "a"; "a" | "b"; 1 | 2; true; Deck; Share; Short; Boss; Worker; Int | boolean;
  Folder; Address; Nested; Levels; Pay; Uppercase<string>; \`id-\${number}\`; []; object; Record<string, never>`.split(
    /;\s+/,
  );

/** A type with the comment that goes with it. */
const CONSTRAINED = [
  ["number", "Between 1 and 40. @minimum 1 @maximum 40"],
  ["number", "From 0 to 1. @exclusiveMinimum 0 @exclusiveMaximum 1"],
  ["Int", "A count of boxes. @minimum 2 @multipleOf 2 @default 4"],
  ["string", 'A short code. @minLength 3 @maxLength 8 @example "abcd"'],
  ["string", "At most 5 characters. @pattern ^(?!x)\\p{L}{0,5}$"],
  ["string", "One of: red, green. @pattern ^(?=r|g)(red|green)$"],
  ["string", "Where to look. @format uri"],
  ["string[]", "Up to 3 labels. @minItems 2 @maxItems 3 @uniqueItems"],
  ["Levels", "How deep it goes. @minItems 2"],
  ["[string, ...number[]]", "At most 4 items. @maxItems 4"],
  ["Record<string, number>", "Pieces on each shelf. @minProperties 2"],
  ["Record<string, string>", "Up to 3 labels."],
  ["Map<Deck, Share>", 'By deck. @default {"upper": 1} @example {"lower": 0}'],
  ["string | null", "A remark. @default null @deprecated"],
  ["[number, number]", "A place. @default [1, 2] @example [3, 4]"],
  ["Address", 'Where to. @default {"street": "A 1"}'],
  ["Int | null", "At least 1. @minimum 1 @default 2"],
  ["string[]", "Either a or b. @minItems 1 @pattern ^(?=a|b).$"],
  ["string", "The kind (json or xml). @format json-pointer"],
  ["Date", 'When. @default "2020-01-01T00:00:00Z"'],
  ["string", `${"Told at length. ".repeat(63)} @minLength 2 @maxLength 9`],
];

const { member } = fc.letrec((tie) => ({
  type: fc.oneof({ maxDepth: 2 }, fc.constantFrom(...LEAVES), tie("built"), tie("built")),
  built: fc
    .tuple(tie("type"), tie("type"), tie("member"), fc.nat(12))
    .map(
      ([a, b, inner, form]) =>
        [
          `(${a})[]`,
          `Set<${a}>`,
          `Record<string, ${a}>`,
          `Record<number, ${a}>`,
          `Map<string, ${a}>`,
          `[${a}, ${b}]`,
          `[${a}, (${b})?]`,
          `[${a}, ...(${b})[]]`,
          `${a} | ${b}`,
          `${a} | null`,
          `(${a})[] | Record<string, ${b}>`,
          `{ ${inner("inner")} }`,
          `{ /** Its own. */ fixed: ${a}; [key: string]: ${a} }`,
        ][form],
    ),
  member: fc
    .tuple(
      fc.oneof({ maxDepth: 1, depthIdentifier: "member" }, fc.constantFrom(...CONSTRAINED), {
        weight: 3,
        arbitrary: tie("type").map((type) => [type, "As the customer gave it."]),
      }),
      fc.constantFrom("", "?"),
    )
    .map(
      ([[type, comment], mark]) =>
        (name) =>
          `/** ${comment} */ ${name}${mark}: ${type}`,
    ),
}));

const signatures = fc.tuple(member, member, fc.nat(9)).map(([a, b, form]) => {
  const union = `{ by: "name"; ${a("first")} } | { by: "code"; ${b("second")} }`;
  return form === 0
    ? `(args: ${union}): void`
    : `(args: { ${a("first")} }): ${form > 5 ? `{ ${b("second")} }` : "void"}`;
});

const count = Number(process.env.PROPERTY_RUNS ?? 100);
const source = fc
  .sample(signatures, { seed: 15, numRuns: count })
  .map(
    (signature, at) => `/** Do step ${at} of the order. @tool */\nexport function step${at}${signature} { throw 0; }`,
  );
const cwd = makeProject({ "tsconfig.json": TSCONFIG, "tools.ts": DECLARATIONS + source.join("\n") });
const read = new Reader().read({ root: cwd });
const counts = ({ severity }) => severity !== "info";

const outputs = targetNames.flatMap((target) =>
  (target === "gemini" ? [false] : [false, true]).map((strict) => [target, strict]),
);

test.each(outputs)(
  "what gen writes for %s (strict: %s) without a finding, lint reads without one",
  (target, strict) => {
    const plan = { cwd, config: {}, strict, outputs: [{ file: "tools.json", target, strict }] };
    let clean = 0;
    const disagreements = read.tools.flatMap((tool) => {
      const reports = read.reports.filter((report) => report.tool === tool.name);
      const { findings, files } = checkAndRender({ tools: [tool], offers: [], reports }, plan);
      if (findings.some(counts)) return [];
      clean++;
      return [{}, { target, strict }]
        .flatMap((options) => lint(files[0].content, options).findings.filter(counts))
        .map(({ rule, path, message }) => `${rule} at ${path}: ${message} in ${source[tool.name.slice(4)]}`);
    });
    expect(disagreements).toEqual([]);
    expect(clean).toBeGreaterThan(count / 3);
  },
);
