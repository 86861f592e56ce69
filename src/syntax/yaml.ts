import type { CST, ErrorCode, ParsedNode, Scalar, YAMLMap } from "yaml";
import { LARGEST_INPUT } from "../disk/files.js";
import { requirePackage } from "../disk/require-package.js";
import { CouldNotRun } from "../support/could-not-run.js";
import { survivesReading } from "../support/decimal.js";
import { isText, type Json } from "../support/json.js";
import { quote } from "../support/quote.js";
import { attach, DEEPEST_NESTING, type JsonNode, type Parsed, parseJsonc } from "./jsonc.js";
import { messageAt } from "./locator.js";

/** What a value that an alias repeats counts for, beside its text, towards the size limit. */
const COPY_SIZE = 64;
/** In bytes. Parsing takes some 70 times as much memory. */
const LARGEST_YAML = 16 * 1024 * 1024;
const TOO_DEEP = `the YAML is nested more than ${DEEPEST_NESTING} levels deep`;
/** Text copied from a web page has these. YAML takes them for a part of the key or the value. */
const NO_BREAK_SPACE = "not valid YAML: this line has a no-break space (U+00A0) where a plain space is needed";

const CAUSES: Partial<Record<ErrorCode, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'text that holds ": " needs quotes, and the keys of one mapping need the same indent',
  NON_STRING_KEY: "a key must be text; if this is text that starts with {, [ or *, put it in quotes",
  TAB_AS_INDENT: "this line is indented with a tab; use spaces",
};

/** Where a value stands in the tree. */
type Slot = Pick<JsonNode, "parent" | "key" | "keyStart">;

/** Turns the nodes of the `yaml` package into ours. Its own conversion searches the whole document for each alias. */
class YamlReader {
  private readonly yaml: typeof import("yaml") = requirePackage("yaml");
  private readonly parsed: Parsed = { documents: [], repeatedKeys: [] };
  /** An anchor has no node while its own value is being read. */
  private readonly anchors = new Map<string, JsonNode | undefined>();
  private copied = 0;

  constructor(
    private readonly text: string,
    private readonly name: string,
  ) {}

  read(): Parsed {
    // The core schema has JSON's types only, so a date or `no` stays text.
    const options = { schema: "core", resolveKnownTags: false, merge: false, stringKeys: true, uniqueKeys: false };
    for (const { contents, errors, warnings } of new this.yaml.Composer(options).compose(this.tokens())) {
      const [error] = errors;
      if (error) {
        const [at] = error.pos;
        if (/^[^\r\n]*:\u00a0/.test(this.text.slice(at, at + 200))) this.refuse(at, NO_BREAK_SPACE);
        // After text, the package takes a line that starts with a tab for more text, and trips further on.
        const code = /[\r\n] *\t[ \t]*$/.test(this.text.slice(Math.max(0, at - 200), at))
          ? "TAB_AS_INDENT"
          : error.code;
        this.refuse(at, `not valid YAML: ${CAUSES[code] ?? plainly(error.message)}`);
      }
      const tag = warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED" || code === "BAD_COLLECTION_TYPE")?.pos;
      if (tag) {
        const written = quote(this.text.slice(...tag));
        this.refuse(
          tag[0],
          `the YAML tag ${written} has no meaning in JSON; write the value out, or put text in quotes`,
        );
      }
      this.anchors.clear();
      if (contents && contents.range[1] > contents.range[0]) this.parsed.documents.push(this.build(contents, {}, 1));
    }
    return this.parsed;
  }

  private refuse(offset: number, cause: string): never {
    throw new CouldNotRun(messageAt(this.text, this.name, offset, cause));
  }

  private *tokens(): Generator<CST.Token> {
    const parser = new this.yaml.Parser();
    // The package does not take a lone CR for a line end.
    for (const lexeme of new this.yaml.Lexer().lex(this.text.replace(/\r(?!\n)/g, "\n"))) {
      yield* parser.next(lexeme);
      // The parser recurses, so this must stop it on the way down. Its stack also holds the document and a scalar.
      if (parser.stack.length > DEEPEST_NESTING + 2) this.refuse(parser.offset - lexeme.length, TOO_DEEP);
    }
    yield* parser.end();
  }

  private create(value: Json, start: number, end: number, slot: Slot, depth: number): JsonNode {
    const node: JsonNode = { value, start, end, ...slot };
    if (typeof value !== "object" || value === null) return node;
    if (depth > DEEPEST_NESTING) this.refuse(start, TOO_DEEP);
    node.children = [];
    if (!Array.isArray(value)) node.members = new Map();
    return node;
  }

  private build(source: ParsedNode, slot: Slot, depth: number): JsonNode {
    const { isAlias, isMap, isScalar } = this.yaml;
    const [start, end] = source.range;
    if (isAlias(source)) {
      const anchored = this.anchors.get(source.source);
      if (anchored) return Object.assign(this.copy(anchored, slot, depth, start), { start, end });
      const cause = this.anchors.has(source.source)
        ? "stands inside its own anchor, which JSON cannot express; use $ref"
        : "has no anchor above it; if it is text, put it in quotes";
      this.refuse(start, `the alias ${quote(`*${source.source}`)} ${cause}`);
    }
    const { anchor } = source;
    if (anchor) this.anchors.set(anchor, undefined);
    const node = this.create(
      isScalar(source) ? (source.value as Json) : isMap(source) ? {} : [],
      start,
      end,
      slot,
      depth,
    );
    if (isScalar(source)) this.checkNumber(source, node);
    else if (isMap(source)) this.addMembers(source, node, depth);
    else for (const item of source.items) attach(this.build(item as ParsedNode, { parent: node }, depth + 1), []);
    if (anchor && !this.anchors.get(anchor)) this.anchors.set(anchor, node);
    return node;
  }

  private checkNumber({ value, source }: Scalar.Parsed, node: JsonNode): void {
    if (typeof value !== "number") return;
    if (!/\d/.test(source))
      this.refuse(node.start, `JSON has no number ${source}; leave it out, or put text in quotes`);
    const decimal = /^0[xo]/.test(source) && Number.isFinite(value) ? String(BigInt(source)) : source.replace("+", "");
    if (!survivesReading(decimal)) node.rounded = decimal;
  }

  private addMembers({ items }: YAMLMap.Parsed, parent: JsonNode, depth: number): void {
    // With `stringKeys`, any other key has been refused.
    const keys = items.map(({ key }) => key as Scalar.Parsed);
    const ownKeys = new Set(keys.map(({ source }) => source));
    for (const [at, { source: key, type, anchor, range }] of keys.entries()) {
      if (type === "PLAIN" && /^-?\u00a0/.test(key)) this.refuse(range[0], NO_BREAK_SPACE);
      if (anchor) this.anchors.set(anchor, { value: key, start: range[0], end: range[1] });
      const slot = { parent, key, keyStart: range[0] };
      const value = items[at]?.value;
      const member = value ? this.build(value, slot, depth + 1) : this.create(null, range[1], range[1], slot, depth);
      if (key !== "<<" || type !== "PLAIN") {
        attach(member, this.parsed.repeatedKeys);
        continue;
      }
      for (const { members, start } of member.members || !member.children ? [member] : member.children) {
        if (!members) this.refuse(start, "the merge key << takes a mapping, or a list of them");
        for (const [key, merged] of members) {
          if (ownKeys.has(key) || parent.members?.has(key)) continue;
          attach(this.copy(merged, { parent, key, keyStart: merged.keyStart }, depth + 1, start), []);
        }
      }
    }
  }

  /** A node of its own for each use of an anchor, so that the result is a tree. `alias` is where errors point. */
  private copy(from: JsonNode, slot: Slot, depth: number, alias: number): JsonNode {
    this.copied += COPY_SIZE + (slot.key?.length ?? 0) + (isText(from.value) ? from.value.length : 0);
    if (this.copied > LARGEST_INPUT) this.refuse(alias, "the aliases repeat more than 64 MiB of values; use fewer");
    const node = this.create(from.members ? {} : from.children ? [] : from.value, from.start, from.end, slot, depth);
    node.original = from.original ?? from;
    if (from.rounded) node.rounded = from.rounded;
    for (const child of from.members?.values() ?? from.children ?? []) {
      attach(this.copy(child, { parent: node, key: child.key, keyStart: child.keyStart }, depth + 1, alias), []);
    }
    return node;
  }
}

/** A message of the package, which may hold the user's text, as a short clause that is safe to print. */
function plainly(message: string): string {
  return quote(message.charAt(0).toLowerCase() + message.slice(1))
    .replace(/^"|"$/g, "")
    .replace(/\\(["\\])/g, "$1");
}

/** Reads YAML 1.2 with merge keys: one value for each document that is not empty. `name` is what errors call the file. */
export function parseYaml(text: string, name: string): Parsed {
  if (Buffer.byteLength(text) > LARGEST_YAML) {
    throw new CouldNotRun(`${name}: the YAML is larger than 16 MiB; split it into several files, or save it as JSON`);
  }
  return new YamlReader(text, name).read();
}

const FIRST_LINE = /^[ \t]*([^\s#].{0,999})/m;
/** A document marker, a directive, a list item, an anchor, a tag, or a key of one word. */
const YAML_START = /^(?:(?:---|-|\?|[\p{L}\p{N}_$.<][^\s"'=({[]*[ \t]*:)(?:\s|$)|%YAML|%TAG|[&!][\w!])/u;
/** A quoted key, unless what follows shows a piece cut out of JSON or Python. */
const QUOTED_KEY = /^(?:"[^"]*"|'[^']*'):(?!\s*[[{])(?!.*,\s*$)(?:\s|$)/;

/**
 * Whether a text starts as only YAML does. One that starts with a bracket counts as JSON, however broken:
 * YAML would take it with another meaning, such as `None` for a string.
 */
export function isYaml(text: string): boolean {
  const line = FIRST_LINE.exec(text)?.[1] ?? "";
  return YAML_START.test(line) || QUOTED_KEY.test(line);
}

/** Whether the start of a YAML text ends inside a block scalar or an open quote, where a line may hold anything. */
export function endsInLongText(start: string): boolean {
  const { CST, Lexer }: typeof import("yaml") = requirePackage("yaml");
  let [inBlock, isScalar, isLong] = [false, false, false];
  for (const token of new Lexer().lex(start)) {
    const type = isScalar ? undefined : CST.tokenType(token);
    isLong = isScalar ? inBlock : type === "single-quoted-scalar" || type === "double-quoted-scalar";
    isScalar = type === "scalar";
    if (!isScalar && type !== "space" && type !== "comment" && type !== "newline")
      inBlock = type === "block-scalar-header";
  }
  return isLong;
}

export function parseJsonOrYaml(text: string, name: string): Parsed {
  return isYaml(text) ? parseYaml(text, name) : parseJsonc(text, name);
}
