import { CONDITIONS, keywordsWhere } from "../../schema/keywords.js";
import { getOwn, isContainer } from "../../support/json.js";
import { patternFeatures } from "./pattern.js";

/** `doubtful` is unconfirmed either way: an export avoids it, and lint does not report it. */
type Verdict = "accepted" | "doubtful" | "refused";

type KeywordRule = Verdict | ((value: unknown) => Verdict);

/** Limits on one schema. */
export interface SizeLimits {
  depth: number;
  properties: number;
  enumValues: number;
  characters: number;
  /** An enum of more than `values` values may have only `characters` characters. */
  largeEnum: { values: number; characters: number };
}

/** Limits on all the strict tools of one request together. */
export interface Budgets {
  tools: number;
  optionals: number;
  unions: number;
}

/** One provider's strict subset of JSON Schema. */
export interface StrictDialect {
  label: string;
  requiresEveryProperty: boolean;
  allowsRecursion: boolean;
  /** Whether annotations may sit beside `$ref`. */
  allowsRefSiblings: boolean;
  /** Whether `type` may sit beside `anyOf`, and a list of types beside `enum`. */
  allowsMixedUnions: boolean;
  /** A keyword that is not listed is doubtful. */
  keywords: Readonly<Record<string, KeywordRule>>;
  /** Whether a key that is no keyword of JSON Schema is refused. */
  refusesForeignKeys?: true;
  /** Hosts cut a longer description. */
  longestDescription?: number;
  size?: SizeLimits;
  budgets?: Budgets;
}

const STANDARD_KEYWORDS = new Set(
  keywordsWhere(() => true).filter((name) => name !== "nullable" && name !== "example"),
);

export function verdictOn(dialect: StrictDialect, keyword: string, value: unknown): Verdict {
  const rule = getOwn(dialect.keywords, keyword);
  const isRefused = dialect.refusesForeignKeys && !STANDARD_KEYWORDS.has(keyword);
  return typeof rule === "function" ? rule(value) : (rule ?? (isRefused ? "refused" : "doubtful"));
}

function all(verdict: Verdict, keywords: readonly string[]): Record<string, Verdict> {
  return Object.fromEntries(keywords.map((keyword) => [keyword, verdict]));
}

function primitiveLiterals(otherwise: Verdict): Record<string, KeywordRule> {
  return {
    const: (value) => (isContainer(value) ? otherwise : "accepted"),
    enum: (values) => ([values].flat().some(isContainer) ? otherwise : "accepted"),
  };
}

const BOUNDS = keywordsWhere(({ type }) => type === "number");
const STRICT_FORMATS: unknown[] = [
  "date-time",
  "time",
  "date",
  "duration",
  "email",
  "hostname",
  "ipv4",
  "ipv6",
  "uuid",
];
const SHARED = {
  ...all("accepted", ["type", "title", "description", "anyOf", "items", "$schema"]),
  ...all("accepted", ["properties", "required", "additionalProperties", "$ref", "$defs", "definitions"]),
  ...all("refused", ["oneOf", ...CONDITIONS]),
  ...all("refused", ["prefixItems", "additionalItems", "uniqueItems", "contains", "minContains", "maxContains"]),
  ...all("refused", ["patternProperties", "propertyNames", "minProperties", "maxProperties"]),
  ...all("refused", ["unevaluatedItems", "unevaluatedProperties"]),
};

/** OpenAI's subset, which the `mcp` target shares because hosts pass MCP tools on to it. */
export const openaiStrict: StrictDialect = {
  label: "OpenAI",
  requiresEveryProperty: true,
  allowsRecursion: true,
  allowsRefSiblings: false,
  allowsMixedUnions: true,
  keywords: {
    ...SHARED,
    ...primitiveLiterals("doubtful"),
    ...all("accepted", [...BOUNDS, "minItems", "maxItems"]),
    ...all("refused", ["allOf", "contentEncoding", "contentMediaType", "contentSchema"]),
    ...all("refused", ["$anchor", "$dynamicAnchor", "$dynamicRef", "$recursiveAnchor", "$recursiveRef"]),
    format: (format) => (STRICT_FORMATS.includes(format) ? "accepted" : "refused"),
    pattern: (pattern) => {
      const uses = patternFeatures(typeof pattern === "string" ? pattern : "");
      if (uses.lookaround || uses.unicodeProperty) return "refused";
      return uses.backreference || uses.extendedSyntax ? "doubtful" : "accepted";
    },
  },
  size: {
    depth: 10,
    properties: 5000,
    enumValues: 1000,
    characters: 120_000,
    largeEnum: { values: 250, characters: 15_000 },
  },
};

/** Anthropic refuses "large" repeat ranges without giving a number. */
const SAFE_REPEAT = 100;

export const anthropicStrict: StrictDialect = {
  label: "Anthropic",
  requiresEveryProperty: false,
  allowsRecursion: false,
  allowsRefSiblings: true,
  allowsMixedUnions: false,
  refusesForeignKeys: true,
  keywords: {
    ...SHARED,
    ...primitiveLiterals("refused"),
    ...all("refused", [...BOUNDS, "minLength", "maxLength", "maxItems"]),
    default: "accepted",
    minItems: (count) => (count === 0 || count === 1 ? "accepted" : "refused"),
    format: (format) => (STRICT_FORMATS.includes(format) || format === "uri" ? "accepted" : "refused"),
    pattern: (pattern) => {
      const uses = patternFeatures(typeof pattern === "string" ? pattern : "");
      if (uses.lookaround || uses.backreference || uses.wordBoundary) return "refused";
      return uses.unicodeProperty || uses.extendedSyntax || uses.largestRepeat > SAFE_REPEAT ? "doubtful" : "accepted";
    },
  },
  budgets: { tools: 20, optionals: 24, unions: 16 },
};
