import type { NativeKind } from "../../schema/schema.js";
import { isErrorType, ts } from "../typescript.js";
import type { Draft, Site } from "./draft.js";
import { hasFlag, isIntType, isUntyped, literalValue, partsOf, typeName } from "./kinds.js";
import type { Leaf } from "./leaf.js";
import type { Alternative } from "./match.js";
import { anchored, bothPatterns, INTEGER, textPattern } from "./pattern.js";
import { type Reading, unresolved, unsupported, untyped } from "./reading.js";

const { TypeFlags } = ts;

export const SCALAR_NATIVES: Partial<Record<NativeKind, Draft>> = {
  Date: { type: "string", format: "date-time", "x-toolgen-native": "Date" },
  URL: { type: "string", format: "uri", "x-toolgen-native": "URL" },
  Uint8Array: { type: "string", contentEncoding: "base64", "x-toolgen-native": "Uint8Array" },
  Buffer: { type: "string", contentEncoding: "base64", "x-toolgen-native": "Buffer" },
};

/**
 * An `any` that nobody wrote may stand for a member that was not loaded. It is accounted for if it comes from a
 * package, from a call such as `JSON.parse(text)` or `z.any()`, or from a parameter that has no type.
 */
function isUnexplainedAny(type: ts.Type, leaf: Leaf | undefined, { declaration }: Site): boolean {
  const isWritten = leaf?.node.kind === ts.SyntaxKind.AnyKeyword || leaf?.node.kind === ts.SyntaxKind.JSDocAllType;
  if (!hasFlag(type, TypeFlags.Any) || isWritten || declaration?.getSourceFile().isDeclarationFile) return false;
  const { initializer } = (declaration ?? {}) as Partial<ts.PropertyAssignment>;
  if (!initializer) return leaf !== undefined || !declaration || !ts.isParameter(declaration);
  return !ts.isCallExpression(ts.isAwaitExpression(initializer) ? initializer.expression : initializer);
}

function readUnknown(reading: Reading, type: ts.Type, leaf: Leaf | undefined, site: Site): Draft {
  if (isErrorType(type) || isUnexplainedAny(type, leaf, site)) reading.doubt();
  const missing = site.declaration && reading.unresolved.behind(site.declaration);
  if (missing) return unresolved(reading, site, missing);
  return untyped(reading, site, `is \`${hasFlag(type, TypeFlags.Any) ? "any" : "unknown"}\``);
}

function readTemplate(reading: Reading, type: ts.Type, core: ts.Type, site: Site): Draft {
  const templates = partsOf(type).filter((part) => hasFlag(part, TypeFlags.TemplateLiteral | TypeFlags.StringMapping));
  const patterns = (templates.length > 0 ? templates : [core]).map((part) => textPattern(reading.checker, part));
  if (patterns.every((pattern) => pattern !== undefined)) {
    return { type: "string", pattern: patterns.map(anchored).reduce(bothPatterns) };
  }
  return unsupported(reading, site, "is a template type that no pattern can express", "use `string` with @pattern");
}

/** Reads anything but an object. `core` is `type` without its brand. */
export function readScalar(reading: Reading, { type, leaf }: Alternative, core: ts.Type, site: Site): Draft {
  const value = literalValue(core);
  if (value !== undefined) return { type: typeof value as "string" | "number" | "boolean", const: value };
  if (hasFlag(core, TypeFlags.Null)) return { type: "null" };
  if (hasFlag(core, TypeFlags.String)) return { type: "string" };
  if (hasFlag(core, TypeFlags.Number)) return { type: isIntType(type) ? "integer" : "number" };
  if (isUntyped(core)) return readUnknown(reading, core, leaf, site);
  if (hasFlag(core, TypeFlags.TemplateLiteral | TypeFlags.StringMapping))
    return readTemplate(reading, type, core, site);
  if (hasFlag(core, TypeFlags.BigInt))
    return { type: "string", pattern: anchored(INTEGER), "x-toolgen-native": "bigint" };
  if (hasFlag(core, TypeFlags.BigIntLiteral)) {
    const { negative, base10Value } = (core as ts.BigIntLiteralType).value;
    return { type: "string", const: `${negative ? "-" : ""}${base10Value}`, "x-toolgen-native": "bigint" };
  }
  if (hasFlag(core, TypeFlags.NonPrimitive)) {
    return { type: "object", additionalProperties: untyped(reading, site, "is `object`, with no properties named") };
  }
  if (hasFlag(core, TypeFlags.ESSymbolLike))
    return unsupported(reading, site, "is a symbol, which JSON cannot carry", "use a string");
  if (hasFlag(core, TypeFlags.Enum)) {
    return unsupported(
      reading,
      site,
      "is an enum whose values are only known when the program runs",
      "give each member a literal value",
    );
  }
  const name = typeName(reading.checker, core);
  return unsupported(
    reading,
    site,
    `depends on the type parameter \`${name}\`, which has no one schema`,
    "use a concrete type",
  );
}
