// node real-peer.js FILE...: ts-json-schema-generator's schemas for the parameters and result of each marked function.
// Its command line takes only named types and stops at the first that it refuses, so this uses its API.
import fs from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { createGenerator, ts } = require("ts-json-schema-generator");

const files = process.argv.slice(2);
const path = files.length === 1 ? files[0] : `{${files.join(",")}}`;
const generator = createGenerator({ path, tsconfig: "tsconfig.json", skipTypeCheck: true, functions: "hide" });

function schemaOf(type) {
  try {
    return generator.createSchemaFromNodes([type]);
  } catch {
    return null;
  }
}

const awaited = (type) =>
  type.typeArguments && type.typeName?.text?.endsWith("Promise") ? type.typeArguments[0] : type;

const schemas = {};
for (const file of generator.program.getRootFileNames()) {
  const { statements } = generator.program.getSourceFile(file);
  for (const node of statements.flatMap((statement) =>
    ts.isClassDeclaration(statement) ? statement.members : statement,
  )) {
    const name = node.jsDoc?.at(-1)?.tags?.find(({ tagName }) => tagName.text === "tool")?.comment;
    if (!name) continue;
    const parameters = node.parameters
      .map(({ type }) => type)
      .filter((type) => type && !type.getText().startsWith("RequestOptions"));
    schemas[name] = [...parameters, ...(node.type ? [awaited(node.type)] : [])].map(schemaOf);
  }
}
fs.writeFileSync("schemas.json", JSON.stringify(schemas, null, 2));
