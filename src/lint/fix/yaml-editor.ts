import { parseText } from "../../definitions/parse-text.js";
import type { Definitions } from "../../definitions/read-definitions.js";
import { attempt, inputName } from "../../disk/files.js";
import { anchorOf, type JsonNode } from "../../disk/jsonc.js";
import { messageAt } from "../../disk/locator.js";
import { CouldNotRun } from "../../support/could-not-run.js";
import { getOrInsert } from "../../support/groups.js";
import { canonicalText, type Json } from "../../support/json.js";
import type { Editor } from "./editor.js";
import { YamlChanges } from "./yaml-changes.js";
import { YamlText } from "./yaml-text.js";

const CANNOT_REPAIR =
  "--fix cannot repair this YAML without changing other values, so it has changed nothing; write out the merge key, alias or block text here, or mend the findings by hand";

/** YAML has many ways to spell a value, so the new text is read back, and refused unless it has the values meant. */
export class YamlEditor implements Editor {
  private readonly changes = new YamlChanges();
  private readonly positions = new Map<JsonNode, Map<JsonNode, number>>();

  constructor(private readonly read: Definitions) {}

  replace(node: JsonNode, value: Json): void {
    this.changes.ask(node).replacement = value;
  }

  listWith(node: JsonNode, extra: Json): void {
    this.replace(node, [node.value, extra]);
  }

  moveIntoList({ parent, key = "" }: JsonNode, listKey: string, extra: Json): void {
    this.changes.ask(parent as JsonNode).moved.push({ key, listKey, extra });
  }

  wrapInList(node: JsonNode, listKey: string, extra: Json): void {
    this.changes.ask(node).wrapped = { listKey, extra };
  }

  remove({ parent, key = "" }: JsonNode): void {
    this.changes.ask(parent as JsonNode).removed.push(key);
  }

  insertBefore(element: JsonNode, value: Json): void {
    const list = element.parent as JsonNode;
    const positions = getOrInsert(this.positions, list, () => new Map(list.children?.map((one, at) => [one, at])));
    this.changes.ask(list).inserted.push({ before: positions.get(element) as number, value });
  }

  append(container: JsonNode, value: Json, key?: string): void {
    this.changes.ask(container).appended.push({ key, value });
  }

  result(): string {
    const { text, documents, entries, file } = this.read;
    if (this.changes.isEmpty) return text;
    this.changes.share(documents, new Set(entries.map(({ node }) => node)));
    const result = new YamlText(text, this.changes).rewrite(documents);
    const written = attempt(() => parseText(result, file).documents) ?? [];
    const wrong = this.firstWrong(documents, written);
    if (!wrong) return result;
    throw new CouldNotRun(messageAt(text, inputName(process.cwd(), file), anchorOf(wrong), CANNOT_REPAIR));
  }

  /** The innermost node that did not get its value, as far down as the two trees still match. */
  private firstWrong(nodes: readonly JsonNode[], written: readonly (JsonNode | undefined)[]): JsonNode | undefined {
    const at = nodes.findIndex(
      (node, index) => canonicalText(this.changes.valueOf(node)) !== canonicalText(written[index]?.value),
    );
    const [node, result] = [nodes[at], written[at]];
    if (!node || node.original || !result?.children) return node;
    const children = [...(node.members?.values() ?? node.children ?? [])];
    const counterparts = node.members ? children.map(({ key = "" }) => result.members?.get(key)) : result.children;
    const inner = this.firstWrong(children, counterparts);
    return inner && anchorOf(inner) >= node.start ? inner : node;
  }
}
