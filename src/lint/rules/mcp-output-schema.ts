import { requirePackage } from "../../disk/require-package.js";
import type { Schema } from "../../schema/schema.js";
import { jsonTypeFor } from "../../schema/types.js";
import { quoteWithin } from "../../support/quote.js";
import { toClientSchema } from "../../targets/providers/mcp-output.js";
import type { Subject } from "../subject.js";

type Validators = typeof import("@modelcontextprotocol/client/validators/ajv");

let shared: InstanceType<Validators["AjvJsonSchemaValidator"]> | undefined;

/** Why Ajv, set up as the official client does, cannot compile a schema. */
function compileError(schema: Schema): string | undefined {
  const { AjvJsonSchemaValidator }: Validators = requirePackage("@modelcontextprotocol/client/validators/ajv");
  // Ajv remembers each `$id`.
  if (!shared || JSON.stringify(schema).includes('"$id"')) shared = new AjvJsonSchemaValidator();
  const { warn } = console;
  // Ajv logs each format that it does not know.
  console.warn = () => {};
  try {
    shared.getValidator(structuredClone(schema) as never);
    // The client of SDK 1 reads every schema as draft 7.
    shared.getValidator({ ...structuredClone(schema), $schema: "http://json-schema.org/draft-07/schema#" } as never);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  } finally {
    console.warn = warn;
  }
}

export function checkOutputForClients({ sides: [, output], generated, report }: Subject): void {
  if (!output) return;
  const root = generated ? toClientSchema(output.root) : output.root;
  // A name such as "dict" is reported as an invalid schema.
  if (jsonTypeFor(root.type) !== "object") {
    const message = `the output schema is not of the type "object", so MCP's clients of before 2026 refuse the whole list of tools`;
    const pointer = root.type === undefined ? "/output" : "/output/type";
    report("unportable-schema", pointer, message, 'write "type": "object", with any other result under a property');
  }
  // Of what a type can give, only a key's pattern can fail, so `gen` seldom has to load Ajv.
  const mayFail = !generated || output.nodes.some(({ schema }) => schema.patternProperties);
  const error = mayFail ? compileError(root) : undefined;
  if (error === undefined) return;
  const message = `MCP's official clients cannot compile this output schema, and refuse the tool or the whole list: ${quoteWithin(200, error)}`;
  report("unsupported-schema", "/output", message, "correct or remove what that message names");
}
