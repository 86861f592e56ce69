import { ANYTHING, type Schema } from "../../schema/schema.js";

const anyText: Schema = { type: "string" };
const base64: Schema = { type: "string", contentEncoding: "base64" };
const anyObject: Schema = { type: "object" };

function object(required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return { type: "object", properties: { ...required, ...optional }, required: Object.keys(required) };
}

function blockSchema(type: string, required: Record<string, Schema>, optional: Record<string, Schema> = {}): Schema {
  return object(
    { type: { type: "string", const: type }, ...required },
    { ...optional, annotations: anyObject, _meta: anyObject },
  );
}

const document = (body: Record<string, Schema>): Schema =>
  object({ uri: anyText, ...body }, { mimeType: anyText, _meta: anyObject });

/** MCP's content blocks. What a handler wrote by hand is checked here, so that a client is never sent a bad one. */
export const BLOCK: Schema = {
  anyOf: [
    blockSchema("text", { text: anyText }),
    blockSchema("image", { data: base64, mimeType: anyText }),
    blockSchema("audio", { data: base64, mimeType: anyText }),
    blockSchema("resource", { resource: { anyOf: [document({ text: anyText }), document({ blob: base64 })] } }),
    blockSchema(
      "resource_link",
      { uri: anyText, name: anyText },
      { title: anyText, description: anyText, mimeType: anyText, size: { type: "number" }, icons: { type: "array" } },
    ),
  ],
};

export const RESULT: Schema = object({ content: { type: "array", items: BLOCK } });

/** The rest of MCP's result. */
export const RESULT_MEMBERS: Schema = {
  ...object({}, { structuredContent: ANYTHING, _meta: anyObject }),
  additionalProperties: ANYTHING,
};
