// Gives nodes of a JSON or YAML file new values, and changes no more of the text than that takes.
import type { ParsedNode, YAMLMap, YAMLSeq } from "yaml";
import { requirePackage } from "../disk/require-package.js";
import { addTo } from "../support/groups.js";
import { canonicalText, getOwn, isContainer, isObject, type Json, type JsonObject } from "../support/json.js";
import type { JsonNode } from "./jsonc.js";

export type Syntax = "json" | "yaml";

type Collection = YAMLMap | YAMLSeq;

/** A member to set, or without a value to remove, or an element to insert. */
type Change = [key: string | number, value: Json | undefined, inserts?: boolean];

/** Each insertion parses its list again, so past this many the list is written anew. */
const MOST_INSERTIONS = 100;

/** The elements to insert, if the list has only gained some. */
function insertions(old: readonly Json[], list: readonly Json[]): Change[] | undefined {
  let kept = 0;
  const added = list.flatMap((item, at): Change[] =>
    kept < old.length && canonicalText(item) === canonicalText(old[kept]) && ++kept ? [] : [[at, item, true]],
  );
  return kept === old.length && added.length <= MOST_INSERTIONS ? added : undefined;
}

/** Notes what each container must change for `node` to hold `value`. False if it has to be replaced as a whole. */
function collect(node: JsonNode, value: Json, changes: Map<JsonNode, Change[]>, expands: boolean): boolean {
  const old = node.value;
  if (expands && node.original) return false;
  if (!isContainer(old) || !isContainer(value) || isObject(old) !== isObject(value)) return old === value;
  let own: Change[] | undefined = [];
  if (Array.isArray(old) && Array.isArray(value) && old.length !== value.length) own = insertions(old, value);
  else
    for (const key of new Set([...Object.keys(old), ...Object.keys(value)])) {
      const [child, wanted] = [
        node.members ? node.members.get(key) : node.children?.[Number(key)],
        getOwn(value as JsonObject, key),
      ];
      if (child ? wanted === undefined || !collect(child, wanted, changes, expands) : wanted !== undefined)
        own.push([node.members ? key : Number(key), wanted]);
    }
  // What an alias stands for is changed where it is written.
  if (own?.length) changes.set(node.original ?? node, own);
  return own !== undefined;
}

const COMMENT_BESIDE = /^([ \t]*,)?([ \t]*(?:\/\/.*|\/\*.*?\*\/))/;

const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";

function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !"\r\n".includes(text.charAt(start - 1))) start--;
  return start;
}

/** `text` with each node's place filled by `write`. The nodes are in order, and `text` starts at `base`. */
function spliced(text: string, base: number, parts: readonly [start: number, end: number, text: string][]): string {
  const ends = [base, ...parts.map(([, end]) => end)].map((end) => end - base);
  return (
    parts.map(([start, , part], at) => text.slice(ends[at], start - base) + part).join("") + text.slice(ends.at(-1))
  );
}

/** The comments of `before` that `after` lacks. */
function missing(before: readonly string[], after: readonly string[]): string[] {
  const left = [...after];
  return before.filter((one) => !left.includes(one) || left.splice(left.indexOf(one), 1).length === 0);
}

function rewriteJson(text: string, changes: ReadonlyMap<JsonNode, Change[]>): string {
  const { applyEdits, modify, parseTree, visit }: typeof import("jsonc-parser") = requirePackage("jsonc-parser");
  const unit = /^[ \t]+(?=["{])/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !unit.includes("\t"),
    tabSize: unit.includes("\t") ? 4 : unit.length,
    eol: lineEndOf(text),
  };
  const gap = text.includes('": ') ? " " : "";
  const spaced = (json: string): string =>
    json.replace(/("(?:[^"\\]|\\.)*")|([,:]) ?/g, (_, string, mark) => string ?? mark + gap);
  const memberEnds = (json: string): [key: string | number, end: number][] =>
    (parseTree(json)?.children ?? []).map((one, at) => [
      one.type === "property" ? one.children?.[0]?.value : at,
      one.offset + one.length,
    ]);
  const commentsOf = (json: string): string[] => {
    const found: string[] = [];
    if (/\/[/*]/.test(json)) visit(json, { onComment: (at, length) => void found.push(json.slice(at, at + length)) });
    return found;
  };
  const below = new Map<JsonNode | undefined, JsonNode[]>();
  const reached = new Set(changes.keys());
  for (const node of reached) {
    addTo(below, node.parent, node);
    if (node.parent) reached.add(node.parent);
  }
  const within = (node: JsonNode | undefined): string => {
    const inner = (below.get(node) ?? []).sort((a, b) => a.start - b.start);
    const parts = inner.map((child): [number, number, string] => [child.start, child.end, edited(child)]);
    return spliced(text.slice(node?.start, node?.end), node?.start ?? 0, parts);
  };
  const edited = (node: JsonNode): string => {
    const before = within(node);
    const own = changes.get(node);
    if (!own) return before;
    // A container on one line stays on one, as JSON Lines needs. An empty one follows its parent.
    const { start, end } = node.children?.length ? node : (node.parent ?? node);
    const isBroken = /[\r\n]/.test(text.slice(start, end)) || (!node.parent && !node.children?.length);
    const indent = isBroken ? (/^[ \t]*/.exec(text.slice(lineStart(text, node.start), node.start))?.[0] ?? "") : "";
    // A comment beside a member is lifted out and put back, since `modify` would part the two.
    let json = indent + before;
    const beside: [key: string | number, comment: string][] = [];
    for (const [key, memberEnd] of /\/[/*]/.test(json) ? memberEnds(json).reverse() : []) {
      const [all = "", comma = "", comment] = COMMENT_BESIDE.exec(json.slice(memberEnd)) ?? [];
      const moved = own.reduce((at, [index, , inserts]) => (inserts && index <= at ? Number(at) + 1 : at), key);
      if (comment) beside.push([moved, comment]);
      json = json.slice(0, memberEnd) + comma + json.slice(memberEnd + all.length);
    }
    // `modify` formats whole lines, so an edit that needs no new line is left unformatted, and comes last.
    const isInPlace = ([key, value]: Change): boolean =>
      value === undefined
        ? node.members?.get(`${key}`) !== node.children?.[0]
        : !!node.members?.has(`${key}`) && ![value].flat().some(isContainer);
    for (const change of [...own.filter((one) => !isInPlace(one)), ...own.filter(isInPlace)]) {
      const [key, value, isArrayInsertion = false] = change;
      const isFormatted = isBroken && !isInPlace(change);
      const edits = modify(json, [key], value, { isArrayInsertion, ...(isFormatted && { formattingOptions }) });
      const inStyle = edits.map((edit) => ({ ...edit, content: spaced(edit.content) }));
      json = applyEdits(json, isFormatted ? edits : inStyle);
    }
    const ends = new Map(beside.length > 0 ? memberEnds(json) : []);
    for (const [key, comment] of beside.filter(([one]) => ends.has(one))) {
      const at = (ends.get(key) as number) + Number(json[ends.get(key) as number] === ",");
      const isOpen = /^\s*\/\//.test(comment) && !/^[ \t]*[\r\n]/.test(json.slice(at));
      json = json.slice(0, at) + comment + (isOpen ? formattingOptions.eol : "") + json.slice(at);
    }
    const after = json.trimStart();
    // Comments that went with a member are put back at the top.
    const lost = missing(commentsOf(before), commentsOf(after));
    const lineBreak = formattingOptions.eol + indent + unit;
    const kept = lost.map((one) => (isBroken ? lineBreak + one : ` ${one} `)).join("");
    const rest = isBroken && kept && !/^.[\r\n]/.test(after) ? lineBreak : "";
    return after.charAt(0) + kept + rest + after.slice(1);
  };
  return within(undefined);
}

function rewriteYaml(text: string, changes: ReadonlyMap<JsonNode, Change[]>): string {
  const yaml: typeof import("yaml") = requirePackage("yaml");
  const byRoot = new Map<JsonNode, JsonNode[]>();
  const rootOf = (node: JsonNode): JsonNode => (node.parent ? rootOf(node.parent) : node);
  for (const node of changes.keys()) addTo(byRoot, rootOf(node), node);
  const commentsOf = (node: Collection): string[] => {
    const found: string[] = [];
    yaml.visit(node, {
      Node: (_, one) => void found.push(...[one.commentBefore ?? [], one.comment ?? []].flat()),
    });
    return found;
  };
  const parts = [...byRoot].map(([root, nodes]): [number, number, string] => {
    const written = text.slice(root.start, root.end);
    const margin = " ".repeat(root.start - lineStart(text, root.start));
    const source = (margin + written).replace(/\r(?!\n)/g, "\n");
    // Read as text, a scalar such as 0755 or a long number is printed as it was written.
    const asText = { schema: "failsafe", stringKeys: true, uniqueKeys: false };
    const document = yaml.parseDocument(source, asText);
    const byStart = new Map<string, Collection>();
    yaml.visit(document, { Collection: (_, one) => void byStart.set(`${one.range?.[0]} ${yaml.isMap(one)}`, one) });
    for (const node of nodes) {
      const holder = byStart.get(`${node.start - root.start + margin.length} ${node.members !== undefined}`);
      if (!holder) continue;
      const before = commentsOf(holder);
      for (const [key, value, inserts] of changes.get(node) ?? []) {
        const isShort = Array.isArray(value) && key === "type";
        const style = {
          aliasDuplicateObjects: false,
          blockQuote: false,
          lineWidth: 0,
          collectionStyle: isShort ? "flow" : "any",
        } as const;
        const made = yaml.parseDocument(yaml.stringify(value ?? null, style), asText).contents as ParsedNode;
        const old = inserts ? undefined : holder.get(key, true);
        if (yaml.isScalar(old) && (isShort || !isContainer(value))) made.comment = old.comment ?? null;
        if (value === undefined) holder.delete(key);
        else if (inserts) (holder as YAMLSeq).items.splice(Number(key), 0, made);
        else holder.set(key, made);
      }
      const lost = missing(before, commentsOf(holder));
      if (lost.length > 0) holder.commentBefore = [holder.commentBefore ?? [], lost].flat().join("\n");
    }
    // The library misstates the indent of a block of text that starts with a space.
    yaml.visit(document, {
      Scalar: (_, one) => {
        if (/^\s[\s\S]*\n/.test(`${one.value}`)) one.type = "QUOTE_DOUBLE";
      },
    });
    const indent = /^( *)\S.*:\r?\n\1( +)[^\s-]/m.exec(source)?.[2]?.length ?? 2;
    const style = {
      indent,
      indentSeq: !/^( *)\S.*:\r?\n\1- /m.test(source),
      flowCollectionPadding: /[{[] /.test(source),
    };
    const printed = document.toString({ ...style, lineWidth: 0, verifyAliasOrder: false });
    const lines = printed.replace(/\n$/, "").replace(/\n(?=.)/g, `\n${margin}`) + (/[\r\n]$/.test(written) ? "\n" : "");
    return [root.start, root.end, lines.replaceAll("\n", lineEndOf(text))];
  });
  return spliced(
    text,
    0,
    parts.sort(([a], [b]) => a - b),
  );
}

/** Each node is an object or an array, and gets a value of the same kind. Comments stay. With `expands`, YAML's aliases are written out. */
export function rewrite(text: string, syntax: Syntax, values: readonly [JsonNode, Json][], expands = false): string {
  const changes = new Map<JsonNode, Change[]>();
  for (const [node, value] of values) collect(node, value, changes, expands);
  return changes.size === 0 ? text : (syntax === "yaml" ? rewriteYaml : rewriteJson)(text, changes);
}
