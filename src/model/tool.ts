import type { Schema } from "../schema/schema.js";
import type { JsonObject } from "../support/json.js";
import type { ResourceOrPrompt } from "./resource-or-prompt.js";
import type { LibraryName } from "./schema-libraries.js";
import type { SourceOutline } from "./source-text.js";

export interface Annotations {
  title?: string;
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

export type Icon = { src: string; mimeType?: string; sizes?: string[]; theme?: "light" | "dark" };

/** What `@alwaysLoad` sets in `_meta`. Claude Code, which defers tools itself, reads the same key. */
export const ALWAYS_LOAD = "anthropic/alwaysLoad";

/** Who is offered a tool. It is never exported. */
export interface Access {
  groups?: string[];
  /** A caller needs every one of these OAuth scopes. */
  scopes?: string[];
}

/** What a model is told about a tool, before any provider's envelope or dialect. */
export interface Definition extends Access {
  name: string;
  title?: string;
  description?: string;
  input: Schema;
  output?: Schema;
  annotations?: Annotations;
  icons?: Icon[];
  /** MCP's notes for the host, which a model is not shown. */
  _meta?: JsonObject;
  /** Whole argument objects that fit `input`. */
  examples?: JsonObject[];
  /** From `@strict false`: every target, or the named ones. */
  strictOff?: true | string[];
}

/** What one position of the handler's parameter list receives. */
export type ParameterBinding =
  | { kind: "named"; name: string }
  /** A rest parameter: the array under `name` fills the remaining positions. */
  | { kind: "rest"; name: string }
  /** The whole argument object. */
  | { kind: "spread" }
  | { kind: "context" }
  /** NestJS fills it from the request. */
  | { kind: "request" }
  /** The signal of the call's context. */
  | { kind: "signal" }
  /** A function that asks the user, whose answer must fit `form`. */
  | { kind: "ask"; form: Schema }
  /** From `@inject`: the member of the call's `data` with this name. */
  | { kind: "inject"; name: string; optional?: true };

/**
 * - `text`: a string. `none`: nothing.
 * - `object`: the value fits `output`. `wrapped`: `{ result: value }` fits `output`.
 * - `open`: content blocks, or a type that JSON cannot describe. Only MCP's own shape may have an `output`.
 */
export type ResultBinding = "text" | "none" | "object" | "wrapped" | "open";

/**
 * A result that is not plain data: `ToolResult`, `ToolContent`, or MCP's `CallToolResult`, content blocks, `InputRequiredResult`
 * and `ReadResourceResult`.
 */
export type ResultForm = "result" | "content" | "mcp" | "blocks" | "input" | "contents";

/** What one `@schema` validates. */
export interface SchemaBinding {
  /** The argument. Absent where the schema stands for the whole argument object. */
  parameter?: string;
  /** The schema is asked about a missing value too, for which it may have a default. */
  optional?: true;
  /** Absent for a Standard Schema. */
  library?: LibraryName;
  /** The handler gets the value as it was sent, since it or a pipe of NestJS is to parse it. */
  keepsInput?: true;
}

/** How a value that a handler gives is read. */
export interface ResultReading {
  result: ResultBinding;
  /** For an `open` result, what could be read of its type. It is never published, and only filters the result. */
  shape?: Schema;
  /** The forms that the return type allows besides its data. */
  forms?: ResultForm[];
  /** Where the user's own type has the shape of MCP's result: that type, which cuts the result down. */
  envelope?: Schema;
}

export interface Binding extends ResultReading {
  parameters: ParameterBinding[];
  /** The handler is a generator. If it returns nothing, its result comes from its yields. */
  generator?: true;
  /** That result is the list of all its yields. Without this, it is the last one. */
  collects?: true;
  /** For a generator, each value that it yields. */
  yields?: ResultReading;
  /** The handler gives an Observable, and `result` describes its last value. */
  observable?: true;
  /** The function is only `declare`d, and the application answers its calls. */
  declared?: true;
  /** From `@confirm`: the question, or "" for the usual one. */
  confirm?: string;
  /** One for each of the handler's `schemas`. */
  schemas?: SchemaBinding[];
  /** Names for the rest of the handler's `schemas`, which are the user's classes and functions of the user's libraries. */
  imports?: string[];
  /** An argument is an instance of one of those classes. */
  hasClasses?: true;
  /** In formats 1 and 2: by class, the fields that `@Exclude()` keeps out of the result. */
  excluded?: Record<string, string[]>;
}

/** What a generated module states about its handler's parameters, so that it fails once they change. */
export interface StatedSignature {
  /** The elements of a tuple type that they fit. Absent where the module may see other types than the reader did. */
  types?: string[];
  /** `typeof` the handler does not give the types of its arguments: it has overloads, or is generic. */
  hasOtherTypes?: true;
}

/** Where a constant is found. */
export interface ExportedValue {
  /** Absolute path of the module that exports it or, with `specifier`, of one that imports it. */
  file: string;
  /** The package that exports it. */
  specifier?: string | undefined;
  exportPath: string[];
}

/** Where the function behind a tool is found. */
export interface Handler {
  /** Absolute path of the module that exports it. */
  file: string;
  /** The tsconfig that governs `file`. */
  tsconfig?: string;
  /** The export, then any namespace members or object keys, down to the function or to the method's class. */
  exportPath: string[];
  method?: {
    name: string;
    static: boolean;
    /** The class's declared name, for messages. */
    className: string;
    /** Whether `new Class()` is allowed with no arguments. */
    constructible: boolean;
  };
  /** Its schemas, and then its binding's `imports`. */
  schemas?: ExportedValue[];
  /** For a method of a factory's result, `exportPath` leads to the factory. */
  service?: {
    /** The key of the result in `services`. */
    name: string;
    /** The keys from the result down to the method. */
    path: string[];
  };
}

export interface Location {
  /** Absolute path, or `<stdin>`. */
  file: string;
  line: number;
  column: number;
}

export interface Origin extends Location {
  /** Rules named by `@toolgen-ignore` here. They are silenced at this node and below it. */
  ignore?: string[];
  /** The description is the comment of the node's type rather than its own. */
  inheritedDescription?: true;
  /** In TypeScript, the comment that holds the description. It may be in another file. */
  describedAt?: Location;
  /** In a file of definitions, the origin of a member or an element. Listing them all would fill the memory. */
  child?: (key: string) => Origin | undefined;
}

/** A definition with the place that each part of it came from. */
export interface Tool extends Definition {
  /**
   * Keyed by JSON Pointer into this object: "" (always present), "/name", "/input/properties/text",
   * "/input/properties/text/default", "/examples/0". A part without an entry takes its nearest ancestor's.
   */
  origins: Record<string, Origin>;
}

/** A tool read from TypeScript, which can therefore be called. */
export interface SourceTool extends Tool {
  binding: Binding;
  handler: Handler;
  /** In order, with "" for a destructured one. Absent where the function that runs may have other names, as a wrapper has. */
  parameterNames?: string[] | undefined;
  signature?: StatedSignature;
  /** By absolute path, the files that hold its parameters and its comments. */
  sources?: Record<string, SourceOutline>;
  /** Present if it is served as a resource or a prompt. Its `name` is then the offer's key. */
  offer?: ResourceOrPrompt;
  /** The forms of its `Ask` parameters, for the rules. The origins start at "/input". */
  forms?: { form: Schema; origins: Record<string, Origin> }[];
}
