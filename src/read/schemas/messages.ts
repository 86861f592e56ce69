import type { LibraryName } from "../../model/schema-libraries.js";
import type { ExportedValue } from "../../model/tool.js";
import type { Schema } from "../../schema/schema.js";

/** The child answers on this descriptor, a line of JSON each, since a module may print anything to the usual two. */
export const ANSWER_DESCRIPTOR = 3;

/** On a node of a loaded schema: the checks that the library makes there and that no keyword states. */
export const UNPUBLISHED = "x-toolgen-unpublished";

export interface SchemaRequest extends ExportedValue {
  tsconfig: string | undefined;
  /** The package that made the schema. */
  library: string | undefined;
  /** No tag asks for its module to run, so only the declarations that it is built from do. */
  isOnDemand: boolean;
}

export type LoadedSchema =
  | { kind: "converted"; schema: Schema; library?: LibraryName }
  /** It can validate, but gives no JSON Schema. */
  | { kind: "unconverted"; cause: string; hint: string; library?: LibraryName }
  | { kind: "failed"; cause: string };

export interface SchemaAnswer {
  loaded: LoadedSchema;
  /** The files that the child has loaded or looked for since its last answer. */
  files: string[];
}
