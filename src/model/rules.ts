export type Severity = "error" | "warning" | "info";

export interface Rule {
  severity: Severity;
  summary: string;
  /** The output would be wrong while it fires, so neither the configuration nor `@toolgen-ignore` lowers it. */
  fixed?: true;
}

const error = (summary: string): Rule => ({ severity: "error", summary });
const fatal = (summary: string): Rule => ({ severity: "error", summary, fixed: true });
const warning = (summary: string): Rule => ({ severity: "warning", summary });
const info = (summary: string): Rule => ({ severity: "info", summary });

/** Whether anything was really described, as opposed to whether the definition is well formed. */
const meaning = {
  "missing-tool-description": error("A tool has no description."),
  "missing-parameter-description": warning("A parameter or nested property has no description."),
  "description-restates-name": warning("A description says no more than the name."),
  "similar-descriptions": warning("Two tools are described alike."),
  "description-too-long": warning("A description is past a host's cut-off."),
  "invisible-characters": warning("A name or description holds characters that a reader cannot see."),
  "undeclared-range": warning("The description states a range that the schema does not declare."),
  "undeclared-values": warning("The description lists values that the schema does not declare."),
  "misleading-read-only": warning("A tool whose name says that it writes is marked read-only."),
  "missing-usage-guidance": info("A description does not say when to use the tool."),
  "missing-return-description": info("A definition does not say what the tool returns."),
  "vague-name": info("A bare name such as `id` or `data` does not say of what."),
  "too-many-tools": info("There are more tools than a model chooses well among."),
  "too-many-parameters": info("A tool has more parameters than a model fills in well."),
};

const catalogue = {
  // Reading TypeScript
  "no-tools-found": fatal("Nothing is marked as a tool."),
  "tool-not-exported": fatal("A marked function or its class is not exported."),
  "misplaced-tool": fatal("The mark is on something that cannot be a tool."),
  "unsupported-signature": fatal("A signature has no single list of named arguments, or gives no finished result."),
  "syntax-error": fatal("A source that matters to a tool does not parse, or cannot be read."),
  "unresolved-type": fatal("A signature depends on a name or an import that cannot be found."),
  "unsupported-type": fatal("JSON cannot carry a parameter's type."),
  "type-too-large": fatal("A type expands without end or past the size limit."),
  "invalid-tag": fatal("A tag's value does not parse, or the tag does not fit its place."),
  "ambiguous-result": error("An inferred result would send fields that a declared type hides."),
  "unsupported-return-type": warning("JSON cannot describe the return type, so there is no output schema."),
  "class-as-data": warning("A class with methods or private state arrives as a plain object."),
  "unfilled-context": warning("A type that extends ToolContext requires a member that no call supplies."),
  "unknown-parameter": warning("A @param tag names nothing."),
  "misspelt-tag": warning("A tag is one slip away from a known one."),
  "unapplied-tag": warning("A tag that was written about a tool or its values has no effect."),
  "unapplied-decorator": warning("A decorator on a field or a parameter has no effect, or not the whole of it."),
  "untagged-schema": error("A type is built on a schema that would not be enforced."),
  "no-json-schema": warning("A @schema's library gives no JSON Schema, so the model does not see its limits."),
  "schema-mismatch": warning("What a @schema gives does not fit its parameter's type."),
  "unpublished-check": info("A @schema makes a check that JSON Schema cannot state."),

  // Structure
  "unknown-shape": error("An entry is not a tool definition in any known envelope."),
  "partial-list": warning("A reply is one page of a longer list of tools."),
  "duplicate-key": error("A JSON object repeats a key."),
  "duplicate-tool": fatal("Two tools have one name."),
  "duplicate-parameter": error("Two parameters have one name."),
  "invalid-schema": error("A schema is not valid JSON Schema."),
  "unknown-required-property": error("`required` names a property that is not declared."),
  "dangling-ref": error("A `$ref` leads nowhere."),
  "missing-input-schema": error("A definition has no schema for its arguments."),
  "array-without-items": error("An array does not say what it holds."),
  "empty-enum": error("An enum allows no value."),
  "single-value-enum": warning("An enum has one value, so the argument is a constant."),
  "empty-range": error("A lower limit is above its upper limit."),
  "invalid-default": error("A default fails its own schema."),
  "null-default": warning("An optional property has the default null, which its type refuses."),
  "invalid-example": error("An example fails its own schema."),
  "untyped-value": warning("A value may be anything."),
  "slow-pattern": warning("A pattern can backtrack without end."),

  // Strict mode
  "strict-optional-property": error("Strict mode requires every property to be listed as required."),
  "strict-additional-properties": error("Strict mode requires every object to be closed."),
  "strict-unsupported-keyword": error("The provider's strict mode refuses a keyword, format or pattern."),
  "strict-unsupported-shape": error("A schema cannot be encoded for the provider's strict mode."),
  "strict-recursion": error("The provider's strict mode refuses recursive schemas."),
  "strict-size-limit": error("A schema is past a strict-mode limit on depth, properties or enum values."),
  "strict-budget": error("The strict tools together are past a limit for one request."),
  "strict-unavailable": warning("Strict mode was asked of a provider that has none, or where it does not look."),

  // Providers and hosts
  "invalid-tool-name": error("The provider refuses a tool's name."),
  "invalid-property-key": error("The provider refuses a property's key."),
  "invalid-root-schema": error("The arguments' schema is not a plain object."),
  "unsupported-schema": error("The provider refuses a schema even outside strict mode."),
  "provider-tool-limit": error("There are more tools than the provider takes in one request."),
  "invalid-deferral": error("The provider refuses this use of `defer_loading` or `cache_control`."),
  "implicit-strict": warning("`strict` is left out where the provider then turns it on."),
  "long-tool-name": warning("A name leaves no room for the prefix that MCP hosts add."),
  "unportable-schema": warning("A valid schema is in a form that an MCP host mishandles."),
  "lost-on-import": warning("TypeScript cannot say part of a definition."),
  "dropped-on-convert": warning("The target has no place for part of a definition."),

  ...meaning,

  // Output
  "token-budget": error("The definitions cost more tokens than the configured budget."),
  "unimportable-path": warning("Node cannot import a file by the path that leads to it from the generated module."),
  "stale-output": fatal("A generated file is missing or differs from what the sources give."),
};

export type RuleName = keyof typeof catalogue;

/** Every rule, under the one name that output, configuration and docs share. */
export const rules: Readonly<Record<RuleName, Rule>> = catalogue;

export function isRuleName(name: string): name is RuleName {
  return Object.hasOwn(rules, name);
}

export const isAboutMeaning = (rule: RuleName): boolean => Object.hasOwn(meaning, rule);
