import { isKnownFormat } from "../schema/formats.js";
import { isWellFormed, keywordInfo, LIMITS } from "../schema/keywords.js";
import { compilePattern } from "../schema/patterns.js";
import { resolveRef } from "../schema/pointer.js";
import type { Schema } from "../schema/schema.js";
import { asJsonType, literalsOf, typesOf } from "../schema/types.js";
import { schemaNodes, withoutPrivateKeys } from "../schema/walk.js";
import { getOrInsert, groupBy } from "../support/groups.js";
import { canonicalText, isContainer, isObject, type Json, unicodeEscapes } from "../support/json.js";
import { findIssues } from "../validate/check-value.js";
import { comment, tagJson } from "./comment.js";
import { type Names, pascalCase, singular } from "./names.js";

const NUMBER_FORMAT = /^(?:int32|int64|float|double)$/;
const WIDEST_UNION = 80;

/** A type, and the tags that whatever holds it must carry. */
interface Written {
  text: string;
  tags: string[];
}

/** Where a node stands: the schema that it is in, and what it may be named after. */
interface Place {
  root: Schema;
  name: string;
  owner: string;
}

const literalText = (value: Json): string => JSON.stringify(value).replace(/[\u2028\u2029]/g, unicodeEscapes);

function limitTags(node: Schema): string[] {
  const { pattern, format, type } = node;
  const tags = [...LIMITS.lower, ...LIMITS.upper, "multipleOf"]
    .filter((keyword) => node[keyword] !== undefined && keywordInfo(keyword).form?.isExact?.(node[keyword]) !== false)
    .map((keyword) => `@${keyword} ${node[keyword]}`);
  if (node.uniqueItems) tags.push("@uniqueItems");
  const isNumber = type === "number" || type === "integer";
  if (format && isKnownFormat(format) && (NUMBER_FORMAT.test(format) ? isNumber : type === "string"))
    tags.push(`@format ${format}`);
  const compiled = pattern && compilePattern(pattern);
  if (pattern && compiled instanceof RegExp && compiled.unicode) {
    const isBare = !/^["`/]|^\s|\s$|[\s{]@|\*\\\/|[\p{Cc}\u2028\u2029]/u.test(pattern);
    tags.push(`@pattern ${isBare ? pattern.replaceAll("*/", "*\\/") : `= ${tagJson(pattern)}`}`);
  }
  return tags;
}

/** A default or an example that fails its own schema is left out: the runtime would apply the default. */
function noteTags(node: Schema, root: Schema): string[] {
  const tag = (name: string, value: Json | undefined): string[] =>
    value !== undefined && findIssues(value, node, root).length === 0 ? [`@${name} ${tagJson(value)}`] : [];
  const examples = isWellFormed("examples", node.examples) ? (node.examples as Json[]) : [];
  return [
    ...tag("default", node.default),
    ...examples.flatMap((example) => tag("example", example)),
    ...(node.deprecated === true ? ["@deprecated"] : []),
  ];
}

/** Writes simplified schemas as TypeScript. A shape that recurs is declared once. */
export class TypeWriter {
  usesInt = false;
  /** Those that are new since the caller last took them. */
  readonly declarations: string[] = [];
  private readonly declared = new Map<string, string>();
  private readonly referred = new Map<Schema, string>();
  private readonly enumUses: Map<string, unknown[]>;

  constructor(
    private readonly names: Names,
    roots: readonly Schema[],
  ) {
    const enums = roots.flatMap((root) => schemaNodes(root).filter(({ schema }) => schema.enum));
    this.enumUses = groupBy(enums, ({ schema }) => canonicalText(schema.enum));
  }

  /** The name of a type for a whole schema. */
  root(root: Schema, name: string): string {
    const isReferred = schemaNodes(root).some(({ schema }) => schema.$ref === "#");
    return isReferred ? this.reference(root, { root, name, owner: "" }) : this.named(root, { root, name, owner: "" });
  }

  private declare({ name, owner }: Place, doc: string, body: string, reserved?: string): string {
    const write = (chosen: string): string => {
      const isInterface = body.startsWith("{\n") && body.endsWith("\n}") && !body.includes("\n} &");
      const text = isInterface ? `interface ${chosen} ${body}` : `type ${chosen} =${body.replace(/^(?!\n)/, " ")};`;
      this.declarations.push(`${doc}export ${text}\n`);
      return chosen;
    };
    if (reserved) return write(reserved);
    return getOrInsert(this.declared, doc + body, () => write(this.names.take(name, `${owner}${name}`)));
  }

  /** A declaration that carries the node's comment, for a place that can have none. */
  private named(node: Schema, place: Place, reserved?: string): string {
    const { text, tags } = this.write(node, place, true);
    const doc = comment(node.description, [...tags, ...noteTags(node, place.root)]);
    return this.declare(place, doc, text, reserved);
  }

  private reference(target: Schema, place: Place): string {
    const known = this.referred.get(target);
    if (known) return known;
    // Two tools' definitions are one type if all that they lead to is the same.
    const reached = new Set([target]);
    for (const one of reached)
      for (const { schema } of schemaNodes(one)) reached.add(resolveRef(place.root, schema.$ref) ?? one);
    const key = canonicalText([...reached].map(withoutPrivateKeys));
    const earlier = this.declared.get(key);
    const name = earlier ?? this.names.take(place.name, `${place.owner}${place.name}`);
    this.declared.set(key, name);
    this.referred.set(target, name);
    return earlier ?? this.named(target, { ...place, name }, name);
  }

  /** For an element, a record's value or a member of a union. */
  private standalone(node: Schema, place: Place): string {
    const needsComment = node.description || [...limitTags(node), ...noteTags(node, place.root)].length > 0;
    if (needsComment) return this.named(node, place);
    const { text, tags } = this.write(node, place);
    return tags.length > 0 ? this.declare(place, comment("", tags), text) : text;
  }

  /** With `isWhole`, the text is all of a declaration, and so needs no name of its own. */
  private write(node: Schema, place: Place, isWhole = false): Written {
    const target = resolveRef(place.root, node.$ref);
    const literals = literalsOf(node);
    const named = (body: string): string => (isWhole ? body : this.declare(place, "", body));
    const tags = limitTags(node);
    if (target) {
      const name = pascalCase(String(node.$ref).replace(/^#\/\$defs/, "")) || place.name;
      return { text: this.reference(target, { ...place, name }), tags: [] };
    }
    if (node.anyOf) return this.union(node.anyOf, place);
    if (literals && !literals.some(isContainer)) {
      const texts = [...new Set(literals.map(literalText))];
      const isWide = texts.join(" | ").length > WIDEST_UNION;
      const body = isWide ? texts.map((text) => `\n  | ${text}`).join("") : texts.join(" | ");
      const recurs = texts.length > 1 && (this.enumUses.get(canonicalText(node.enum))?.length ?? 0) > 1;
      return {
        text: isWide || recurs ? named(body) : body,
        tags: node.type === "integer" ? ["@integer", ...tags] : tags,
      };
    }
    if (node.type === "array") return this.array(node, place);
    if (node.type === "object") {
      const body = this.object(node, place);
      return { text: body.includes("\n") ? named(body) : body, tags };
    }
    this.usesInt ||= node.type === "integer";
    return node.type === undefined
      ? { text: "unknown", tags: [] }
      : { text: node.type === "integer" ? "Int" : `${node.type}`, tags };
  }

  /** A tag on a union narrows the members of its kind, so a member that is alone of its kind needs no alias. */
  private union(members: readonly Schema[], place: Place): Written {
    const kindOf = (member: Schema): unknown => typesOf(member).map(asJsonType)[0];
    const tags: string[] = [];
    const texts = members.map((member) => {
      const isAlone = members.every(
        (other) => other === member || ![undefined, kindOf(member)].includes(kindOf(other)),
      );
      const tag = Object.values(member.properties ?? {}).flatMap((property) => {
        const values = literalsOf(property) ?? [];
        return values.length === 1 && typeof values[0] === "string" ? pascalCase(values[0]) : [];
      });
      const own = { ...place, name: `${tag[0] ?? ""}${place.name}`, owner: place.owner };
      if (!isAlone || member.description || noteTags(member, place.root).length > 0)
        return this.standalone(member, own);
      const written = this.write(member, own);
      tags.push(...written.tags);
      return written.text;
    });
    return { text: [...new Set(texts)].join(" | "), tags };
  }

  private array(node: Schema, place: Place): Written {
    const element = (item: Schema): string => {
      const text = this.standalone(item, { ...place, name: singular(place.name) });
      return text.includes(" | ") ? `(${text})` : text;
    };
    const { prefixItems, items = {}, minItems = 0, maxItems = Infinity } = node;
    if (!prefixItems) return { text: `${element(items)}[]`, tags: limitTags(node) };
    const positions = prefixItems.slice(0, maxItems).map((item, at) => `${element(item)}${at < minItems ? "" : "?"}`);
    const rest = maxItems > positions.length ? [`...${element(items)}[]`] : [];
    const limits = {
      minItems: minItems > positions.length ? minItems : undefined,
      maxItems: rest[0] ? node.maxItems : undefined,
    };
    return { text: `[${[...positions, ...rest].join(", ")}]`, tags: limitTags({ ...node, ...limits }) };
  }

  private object(node: Schema, place: Place): string {
    const required = new Set(node.required);
    const owner = place.name.replace(/(?:Args|Result)$/, "") || "Tool";
    const members = Object.entries(node.properties ?? {}).map(([key, property]) => {
      const { text, tags } = this.write(property, { root: place.root, name: pascalCase(key) || "Value", owner });
      const doc = comment(property.description, [...tags, ...noteTags(property, place.root)], "  ");
      const name = /^[A-Za-z_$][\w$]*$/.test(key) ? key : literalText(key);
      return `${doc}  ${name}${required.has(key) ? "" : "?"}: ${text};\n`;
    });
    const fixed = members.length > 0 ? [`{\n${members.join("")}}`] : [];
    const { additionalProperties: others, patternProperties = {}, propertyNames } = node;
    const patterned = Object.entries(patternProperties);
    if (!isObject(others) && patterned.length === 0) return fixed[0] ?? "Record<string, never>";
    const valuePlace = { ...place, name: `${place.name}Value` };
    const values = [...patterned.map(([, value]) => value), ...(isObject(others) ? [others] : [])];
    const value = values.map((one) => this.standalone(one, valuePlace)).join(" | ");
    const hasKeys = isObject(propertyNames) && propertyNames.type === "string" && !literalsOf(propertyNames);
    const key = hasKeys ? this.standalone(propertyNames, { ...place, name: `${place.name}Key` }) : "string";
    // An alias may refer to itself through an index signature, but not through `Record`.
    const isReferring = values.some((one) => schemaNodes(one).some(({ schema }) => schema.$ref));
    return [...fixed, isReferring ? `{ [key: ${key}]: ${value} }` : `Record<${key}, ${value}>`].join(" & ");
  }
}
