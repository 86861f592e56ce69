import { COMBINATORS } from "../../schema/keywords.js";
import { propertiesOf } from "../../schema/members.js";
import { appendPointer, refPointer, resolveRef } from "../../schema/pointer.js";
import { typesOf } from "../../schema/types.js";
import type { Visit } from "../../schema/walk.js";
import { quote } from "../../support/quote.js";
import { VS_CODE_CUT } from "../../targets/providers/mcp.js";
import type { Subject } from "../subject.js";

/** VS Code allows 64 characters and takes up to 18 for its prefix; Cursor allows 60 with the server's name. */
const LONGEST_NAME = 46;
const CLAUDE_CODE_CUT = 2048;

export function checkHostLengths({ tool, input, generated, report }: Subject): void {
  if (tool.name.length > LONGEST_NAME) {
    report(
      "long-tool-name",
      "/name",
      `the name has ${tool.name.length} characters; hosts add a prefix, and then cut or drop a name of more than ${LONGEST_NAME}`,
      generated ? 'give it a shorter one with "@tool short_name"' : "shorten the name",
    );
  }
  const checkCut = (text: unknown, owner: string, limit: number, host: string): void => {
    if (typeof text !== "string" || text.length <= limit) return;
    const message = `the description has ${text.length} characters, and ${host} keeps only the first ${limit}`;
    const hint = `shorten it; what is lost starts at ${quote(text.slice(limit, limit + 40))}`;
    report("description-too-long", appendPointer(owner, "description"), message, hint);
  };
  checkCut(tool.description, "", CLAUDE_CODE_CUT, "Claude Code");
  for (const { schema, pointer } of input.nodes) checkCut(schema.description, pointer, VS_CODE_CUT, "VS Code");
}

export function checkReferredParameters({ input: { root, nodes }, generated, report }: Subject): void {
  // A type that holds itself cannot be written in place.
  const isInsideTarget = ({ schema, pointer }: Visit): boolean =>
    pointer.startsWith(`/input${refPointer(schema.$ref)}/`);
  const recursive = new Set(
    nodes.filter((node) => node.schema.$ref && isInsideTarget(node)).map(({ schema }) => schema.$ref),
  );
  for (const { schema, pointer, keyword, parent } of nodes) {
    if (keyword !== "properties" || parent?.parent || schema.type !== undefined) continue;
    if (recursive.has(schema.$ref) || resolveRef(root, schema.$ref)?.type !== "object") continue;
    report(
      "unportable-schema",
      `${pointer}/$ref`,
      'Claude Desktop sends an object as JSON text when its parameter is only a "$ref"',
      generated
        ? "the type is too large to be written in place; take a smaller one, or wrap it in an object"
        : "write the schema in place of the reference",
    );
  }
}

/** Only for JSON definitions: a schema read from TypeScript has these forms only where its type leaves no choice. */
export function checkPortability({ tool, input, sides, report }: Subject): void {
  const warn = (pointer: string, message: string, hint: string): void =>
    report("unportable-schema", pointer, message, hint);
  for (const { schema, pointer } of sides.flatMap((side) => side.nodes)) {
    for (const [key, value] of Object.entries(propertiesOf(schema))) {
      if (typeof value !== "boolean") continue;
      const message = `a property whose schema is ${value} makes some clients drop every tool of the server`;
      warn(
        appendPointer(pointer, "properties", key),
        message,
        value ? 'write an object with a "type"' : "remove the property",
      );
    }
    if ((schema.items as unknown) === false) {
      const message =
        '"items": false fails the whole request in VS Code, and older MCP clients reject valid tuples with it';
      warn(`${pointer}/items`, message, 'end the tuple with "maxItems", and give "items" the type of its members');
    }
  }
  for (const keyword of COMBINATORS.filter((combinator) => Object.hasOwn(input.root, combinator))) {
    const hint = 'list every property under the root\'s "properties", and say in the descriptions which go together';
    warn(`/input/${keyword}`, `"${keyword}" at the root is deleted by VS Code and flattened by Claude Code`, hint);
  }
  for (const { schema, pointer } of input.nodes) {
    if (typesOf(schema).filter((type) => type !== "null").length > 1) {
      const message = "some hosts refuse valid values for a list of types";
      warn(`${pointer}/type`, message, 'write "anyOf" with one schema for each type');
    }
  }
  const dialect = tool.output?.$schema;
  if (typeof dialect === "string" && dialect.includes("draft-07")) {
    warn(
      "/output/$schema",
      "Claude Desktop cannot use a tool whose output schema declares draft-07",
      'remove "$schema"',
    );
  }
}
