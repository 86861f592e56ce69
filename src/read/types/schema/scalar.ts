import type { NativeKind } from "../../../schema/schema.js";
import { isErrorType, ts } from "../../typescript.js";
import { type ReadContext, unresolved, unsupported, untyped } from "../context.js";
import type { Draft, Site } from "../draft.js";
import { hasFlag, intersectionParts, isAnyOrUnknown, isIntType, literalValue, typeName } from "../kinds.js";
import type { Leaf } from "../trace/leaf.js";
import type { Alternative } from "../trace/match.js";
import { anchored, bothPatterns, INTEGER, textPattern } from "./pattern.js";

const { TypeFlags } = ts;

export const SCALAR_NATIVES: Partial<Record<NativeKind, Draft>> = {
  Date: { type: "string", format: "date-time", "x-toolgen-native": "Date" },
  URL: { type: "string", format: "uri", "x-toolgen-native": "URL" },
  Uint8Array: { type: "string", contentEncoding: "base64", "x-toolgen-native": "Uint8Array" },
  Buffer: { type: "string", contentEncoding: "base64", "x-toolgen-native": "Buffer" },
};

function readUnknown(context: ReadContext, type: ts.Type, leaf: Leaf | undefined, site: Site): Draft {
  const isWritten = leaf?.node.kind === ts.SyntaxKind.AnyKeyword;
  if (isErrorType(type) || (context.mayLackGlobals && hasFlag(type, TypeFlags.Any) && !isWritten))
    context.requestWiderLoad();
  const missing = site.declaration && context.unresolved.inDependencies(site.declaration);
  if (missing) return unresolved(context, site, missing);
  return untyped(context, site, `is \`${hasFlag(type, TypeFlags.Any) ? "any" : "unknown"}\``);
}

function readTemplate(context: ReadContext, type: ts.Type, underlying: ts.Type, site: Site): Draft {
  const templates = intersectionParts(type).filter((part) =>
    hasFlag(part, TypeFlags.TemplateLiteral | TypeFlags.StringMapping),
  );
  const patterns = (templates.length > 0 ? templates : [underlying]).map((part) => textPattern(context.checker, part));
  if (patterns.every((pattern) => pattern !== undefined)) {
    return { type: "string", pattern: patterns.map(anchored).reduce(bothPatterns) };
  }
  return unsupported(context, site, "is a template type that no pattern can express", "use `string` with @pattern");
}

/** Reads anything but an object. `core` is `type` without its brand. */
export function readScalar(context: ReadContext, { type, leaf }: Alternative, underlying: ts.Type, site: Site): Draft {
  const value = literalValue(underlying);
  if (value !== undefined) return { type: typeof value as "string" | "number" | "boolean", const: value };
  if (hasFlag(underlying, TypeFlags.Null)) return { type: "null" };
  if (hasFlag(underlying, TypeFlags.String)) return { type: "string" };
  if (hasFlag(underlying, TypeFlags.Number)) return { type: isIntType(type) ? "integer" : "number" };
  if (isAnyOrUnknown(underlying)) return readUnknown(context, underlying, leaf, site);
  if (hasFlag(underlying, TypeFlags.TemplateLiteral | TypeFlags.StringMapping))
    return readTemplate(context, type, underlying, site);
  if (hasFlag(underlying, TypeFlags.BigInt))
    return { type: "string", pattern: anchored(INTEGER), "x-toolgen-native": "bigint" };
  if (hasFlag(underlying, TypeFlags.BigIntLiteral)) {
    const { negative, base10Value } = (underlying as ts.BigIntLiteralType).value;
    return { type: "string", const: `${negative ? "-" : ""}${base10Value}`, "x-toolgen-native": "bigint" };
  }
  if (hasFlag(underlying, TypeFlags.NonPrimitive)) {
    return { type: "object", additionalProperties: untyped(context, site, "is `object`, with no properties named") };
  }
  if (hasFlag(underlying, TypeFlags.ESSymbolLike))
    return unsupported(context, site, "is a symbol, which JSON cannot carry", "use a string");
  if (hasFlag(underlying, TypeFlags.Enum)) {
    return unsupported(
      context,
      site,
      "is an enum whose values are only known when the program runs",
      "give each member a literal value",
    );
  }
  const name = typeName(context.checker, underlying);
  return unsupported(
    context,
    site,
    `depends on the type parameter \`${name}\`, which has no one schema`,
    "use a concrete type",
  );
}
