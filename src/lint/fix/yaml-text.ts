import { anchorOf, type JsonNode, numbersIn } from "../../disk/jsonc.js";
import { canonicalText, isObject, isText, type Json, unicodeEscapes } from "../../support/json.js";
import { splice, type TextEdit } from "./editor.js";
import { type ListWrap, UNCHANGED, type YamlChanges } from "./yaml-changes.js";

/** Text that YAML 1.1 and 1.2 both take as text without quotes. */
const PLAIN = /^(?!(?:null|true|false|yes|no|on|off|y|n)$)[a-z_$][\w$-]*$/i;
const REST_OF_LINE = /[^\r\n]*/y;
const SPACE = /\s*/y;

/** A value in flow style, which is valid wherever a value may stand. */
function flow(value: Json, key?: string): string {
  if (key !== undefined) return `${flow(key)}: ${flow(value)}`;
  if (Array.isArray(value)) return `[${value.map((item) => flow(item)).join(", ")}]`;
  if (isObject(value)) return `{${pairsOf(value).join(", ")}}`;
  return isText(value) && PLAIN.test(value) ? value : quoted(value);
}

/** For a value that stood in double quotes, or needs them. */
function quoted(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(quoted).join(", ")}]`;
  return JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, unicodeEscapes);
}

const pairsOf = (value: object): string[] => Object.entries(value).map(([key, member]) => flow(member, key));

function blockItem(value: Json): string {
  const pairs = isObject(value) ? pairsOf(value) : [];
  return `- ${pairs.length === 1 ? pairs[0] : flow(value)}`;
}

/** Writes changed values into YAML text. Only what changes is spelt anew. */
export class YamlText {
  private readonly lineEnd: string;

  constructor(
    private readonly text: string,
    private readonly changes: YamlChanges,
  ) {
    this.lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  }

  rewrite(documents: readonly JsonNode[]): string {
    return splice(
      this.text,
      documents.flatMap((document) => this.editOf(document) ?? []),
    );
  }

  private past(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    pattern.test(this.text);
    return pattern.lastIndex;
  }

  private beforeSpace(offset: number): number {
    let start = offset;
    while (/[ \t\r\n]/.test(this.text.charAt(start - 1))) start--;
    return start;
  }

  private isBlock({ children, original, start }: JsonNode): boolean {
    return children !== undefined && !original && !"[{".includes(this.text.charAt(start));
  }

  /** A block takes in the rest of its last line, so that a comment there stays with its member. */
  private endOf(node: JsonNode): number {
    const end = Math.max(node.start, this.beforeSpace(node.end));
    return this.isBlock(node) ? this.past(REST_OF_LINE, end) : end;
  }

  /** The line end and indent that start another member of a block. */
  private breakIn({ start }: JsonNode): string {
    let lineStart = start;
    while (lineStart > 0 && !"\r\n".includes(this.text.charAt(lineStart - 1))) lineStart--;
    return this.lineEnd + " ".repeat(start - lineStart);
  }

  /** Whether a use of an anchor needs another value than the anchor will have. */
  private departs(node: JsonNode): boolean {
    const [own, anchored] = [node, node.original ?? node].map((one) => canonicalText(this.changes.valueOf(one)));
    // Writing it out would round such a number. The check of the result then refuses the repair.
    return own !== anchored && numbersIn(node).every(({ rounded }) => rounded === undefined);
  }

  private editOf(node: JsonNode): TextEdit | undefined {
    const text = this.textOf(node);
    return text === undefined ? undefined : { start: node.start, end: this.endOf(node), text };
  }

  /** The new text of a node, if it has one. */
  private textOf(node: JsonNode): string | undefined {
    const change = this.changes.of(node);
    if (node.original ? this.departs(node) : !node.children && change !== UNCHANGED) {
      const value = this.changes.valueOf(node);
      return this.text[node.start] === '"' ? quoted(value) : flow(value);
    }
    if (node.original || !node.children) return undefined;
    const edits = this.editsIn(node);
    if (edits.length === 0 && !change.wrapped) return undefined;
    const text = splice(this.text, edits, node.start, this.endOf(node));
    if (!change.wrapped) return text;
    return this.isBlock(node)
      ? this.listed(node, text, change.wrapped)
      : `{${this.listed(node, text, change.wrapped)}}`;
  }

  /** The member `listKey: [text, extra]`, in the style of the mapping that will hold it. */
  private listed(mapping: JsonNode, text: string, { listKey, extra }: ListWrap): string {
    if (!this.isBlock(mapping)) return `${flow(listKey)}: [${text}, ${flow(extra)}]`;
    const lineBreak = `${this.breakIn(mapping)}  `;
    const indented = text.replace(/[\r\n](?=[^\r\n])/g, "$&    ");
    return `${flow(listKey)}:${lineBreak}- ${indented}${lineBreak}${blockItem(extra)}`;
  }

  private editsIn(node: JsonNode): TextEdit[] {
    const { removed, moved, inserted, appended } = this.changes.of(node);
    const isBlock = this.isBlock(node);
    const children = node.children ?? [];
    const edits: TextEdit[] = [];
    const insert = (at: number, text: string): unknown => edits.push({ start: at, end: at, text });
    const added = [...appended];
    let last: JsonNode | undefined;

    for (const { before, value } of inserted) {
      insert((children[before] as JsonNode).start, flow(value) + (isBlock ? `${this.breakIn(node)}- ` : ", "));
    }
    for (const child of children) {
      const start = anchorOf(child);
      const move = moved.find(({ key }) => key === child.key);
      // A member that a merge key brings is written elsewhere, and a key of the mapping's own overrides it.
      if (start < node.start) {
        if (this.departs(child)) added.push({ key: child.key, value: this.changes.valueOf(child) });
      } else if (removed.includes(child.key as string)) edits.push(this.removal(child, node));
      else {
        last = child;
        const edit = this.editOf(child);
        if (move) {
          const end = isBlock ? this.past(REST_OF_LINE, this.endOf(child)) : this.endOf(child);
          const member = splice(this.text, edit ? [edit] : [], start, end);
          edits.push({ start, end, text: this.listed(node, isBlock ? member : `{${member}}`, move) });
        } else if (edit) edits.push(edit);
      }
    }
    for (const [at, { key, value }] of added.entries()) {
      const member = flow(value, key);
      if (isBlock) insert(this.endOf(node), this.breakIn(node) + (key === undefined ? blockItem(value) : member));
      else if (last) insert(this.endOf(last), `, ${member}`);
      else insert(node.start + 1, children.length > 0 || at < added.length - 1 ? `${member}, ` : member);
    }
    return edits;
  }

  /** A member goes with its line or its comma. A comment after it stays. */
  private removal(member: JsonNode, mapping: JsonNode): TextEdit {
    const [start, end] = [anchorOf(member), this.endOf(member)];
    const next = this.past(SPACE, end);
    const previous = this.beforeSpace(start);
    if (this.isBlock(mapping)) {
      const hasComment = next < this.past(REST_OF_LINE, end);
      if (start === mapping.start || hasComment) return { start, end: next, text: "" };
      return { start: this.past(REST_OF_LINE, previous), end, text: "" };
    }
    if (this.text[next] === ",") return { start, end: this.past(SPACE, next + 1), text: "" };
    return { start: this.text[previous - 1] === "," ? previous - 1 : start, end, text: "" };
  }
}
