import { stripComments } from "jsonc-parser";
import { isQuoted } from "../../definitions/quoted-json.js";
import { anchorOf, type JsonNode } from "../../disk/jsonc.js";
import { addTo } from "../../support/groups.js";
import { isObject, type Json } from "../../support/json.js";
import { type Editor, splice, type TextEdit } from "./editor.js";

/** Changes JSON where it stands, so the lines of JSON Lines and the fields of an event stream stay as they are. */
export class JsonEditor implements Editor {
  private readonly edits: TextEdit[] = [];
  /** The text of the members to append, by container. */
  private readonly additions = new Map<JsonNode, string[]>();
  /** What follows a colon or a comma: nothing in minified text. */
  private readonly space: string;

  constructor(private readonly text: string) {
    this.space = /"[ \t]*:(\s?)/.exec(text)?.[1] === "" ? "" : " ";
  }

  replace(node: JsonNode, value: Json): void {
    this.insert(node, node.start, this.spell(value), node.end);
  }

  listWith(node: JsonNode, extra: Json): void {
    this.insert(node, node.start, "[");
    this.insert(node, node.end, `,${this.space}${this.spell(extra)}]`);
  }

  moveIntoList(member: JsonNode, listKey: string, extra: Json): void {
    this.insert(member, anchorOf(member), `${JSON.stringify(listKey)}:${this.space}[{`);
    this.insert(member, member.end, `},${this.space}${this.spell(extra)}]`);
  }

  wrapInList(node: JsonNode, listKey: string, extra: Json): void {
    this.insert(node, node.start, `{${JSON.stringify(listKey)}:${this.space}[`);
    this.insert(node, node.end, `,${this.space}${this.spell(extra)}]}`);
  }

  /** One comma goes with the member. Comments around it stay. */
  remove(member: JsonNode): void {
    const siblings = member.parent?.children ?? [];
    const at = siblings.indexOf(member);
    const [before, after] = [siblings[at - 1], siblings[at + 1]];
    const erase = (start: number, end: number): unknown => this.edits.push({ start, end, text: "" });
    const start = anchorOf(member);
    const [from, to] = after ? [member.end, anchorOf(after)] : [before?.end ?? start, start];
    const gap = this.text.slice(from, to);
    if (gap.trim() === ",") erase(Math.min(from, start), Math.max(to, member.end));
    else {
      const comma =
        from + gap.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, (comment) => " ".repeat(comment.length)).indexOf(",");
      erase(comma, comma + 1);
      erase(start, member.end);
    }
  }

  insertBefore(element: JsonNode, value: Json): void {
    this.insert(element, element.start, `${this.spell(value)},${this.breakBefore(element.start) ?? this.space}`);
  }

  append(container: JsonNode, value: Json, key?: string): void {
    addTo(this.additions, container, this.spell(value, key));
  }

  result(): string {
    for (const [container, members] of this.additions) this.insertLast(container, members);
    this.additions.clear();
    return splice(this.text, this.edits);
  }

  private insert(node: JsonNode, start: number, text: string, end = start): void {
    this.edits.push({ start, end, text: isQuoted(node) ? JSON.stringify(text).slice(1, -1) : text });
  }

  private spell(value: Json, key?: string): string {
    if (key !== undefined) return `${JSON.stringify(key)}:${this.space}${this.spell(value)}`;
    const comma = `,${this.space}`;
    if (Array.isArray(value)) return `[${value.map((item) => this.spell(item)).join(comma)}]`;
    if (!isObject(value)) return JSON.stringify(value);
    const members = Object.entries(value).map(([name, member]) => this.spell(member, name));
    return `{${members.join(comma)}}`;
  }

  /** The line end and indent before an offset, if nothing else is before it on its line. */
  private breakBefore(offset: number): string | undefined {
    let start = offset;
    while (this.text[start - 1] === " " || this.text[start - 1] === "\t") start--;
    const lineEnd = /\r\n$|[\r\n]$/.exec(this.text.slice(Math.max(0, start - 2), start))?.[0];
    return lineEnd && lineEnd + this.text.slice(start, offset);
  }

  private insertLast(container: JsonNode, members: readonly string[]): void {
    const last = container.children?.at(-1);
    const afterLast = last?.end ?? container.start + 1;
    const lineBreak = last && this.breakBefore(anchorOf(last));
    if (lineBreak === undefined) {
      this.insert(container, afterLast, (last ? ["", ...members] : members).join(`,${this.space}`));
      return;
    }
    // New lines go below any comment, which so stays with the member that it is about.
    const gap = this.text.slice(afterLast, container.end - 1).trimEnd();
    const hasTrailingComma = stripComments(gap).includes(",");
    const lines = members.map((member) => lineBreak + member).join(",");
    if (!hasTrailingComma) this.insert(container, afterLast, ",");
    this.insert(container, afterLast + gap.length, hasTrailingComma ? `${lines},` : lines);
  }
}
