import { attempt } from "../disk/files.js";
import { lower, reviveText } from "../runtime/arguments/natives.js";
import { parseDateTime } from "../schema/formats.js";
import { propertiesOf, requiredOf, schemaForItem, schemasForKey } from "../schema/members.js";
import { modernise } from "../schema/modernise.js";
import { partsOf } from "../schema/parts.js";
import { ANYTHING, type Schema } from "../schema/schema.js";
import { allowsType, fitsKind, jsonTypeOf, typesOf } from "../schema/types.js";
import { getOwn, isContainer, isObject, isText, type Json, keysOf } from "../support/json.js";
import { quote } from "../support/quote.js";
import { countOf } from "../support/wording.js";
import { anchorOf, type JsonNode } from "../syntax/jsonc.js";
import { findIssues } from "../validate/check-value.js";
import { explainUnknownKey } from "../validate/explain.js";
import { type Path, pathText } from "../validate/issue.js";
import { pairUp } from "./pairing.js";

const ONE_OF = "$oneOf";

export interface Mismatch {
  path: Path;
  /** Undefined for a value that should not be there, or is not. */
  expected: Json | undefined;
  sent: unknown;
}

/** Gives the first place in which a value differs from what a case lists. */
export type Expectation = (sent: unknown) => Mismatch | undefined;

export type ReportMistake = (offset: number, message: string) => void;

/** One form for texts that mean the same value, such as one moment in two time zones. */
function normalised(value: unknown, parts: readonly Schema[]): unknown {
  if (!isText(value)) return value;
  const native = parts.find((part) => part["x-toolgen-native"])?.["x-toolgen-native"];
  const isMoment = !native && parts.some(({ format }) => format === "date-time");
  const text = value.normalize();
  return attempt(() => lower(isMoment ? parseDateTime(text) : reviveText(text, native), undefined)) ?? text;
}

/** Turns the arguments that a case lists into an expectation, and reports what no valid call could match. */
export class ExpectationReader {
  constructor(
    private readonly root: Schema,
    private readonly report: ReportMistake,
  ) {}

  /** `schemas` are the alternatives that the value may fit. `isOptional` says that its key may be left out. */
  read(node: JsonNode, schemas: readonly Schema[], path: Path, isOptional: boolean = false): Expectation {
    const { value, members, children = [] } = node;
    const unless = (isSame: boolean, sent: unknown): Mismatch | undefined =>
      isSame ? undefined : { path, expected: value, sent };
    if (members?.has(ONE_OF)) {
      const choices = this.choicesOf(members, path).map((choice) => this.read(choice, schemas, path, isOptional));
      return (sent) =>
        unless(
          choices.some((choice) => !choice(sent)),
          sent,
        );
    }
    const schema: Schema = schemas.length > 1 ? { anyOf: [...schemas] } : (schemas[0] ?? ANYTHING);
    const parts = partsOf(schema, this.root).map(modernise);
    const [issue] = findIssues(value, schema, this.root);
    const hasDefault = parts.some((part) => part.default != null);
    if (value === null && issue && isOptional && !hasDefault) return (sent) => unless(sent == null, sent);

    // An object or a list may be given in part, so only its kind is checked here.
    const typed = parts.filter((part) => typesOf(part).length > 0);
    const isRightKind = typed.length === 0 || typed.some((part) => allowsType(part, jsonTypeOf(value)));
    const misspelt = keysOf(value).find((key) => /^\$(?:one|any)_?of$/i.test(key) || (!isRightKind && key === "oneOf"));
    if (misspelt) this.mistake(node, path, `${misspelt} is unknown; did you mean ${ONE_OF}?`);
    else if (node.rounded) this.mistake(node, path, `${node.rounded} has more digits than a number keeps`);
    else if (issue && !(isContainer(value) && isRightKind)) this.mistake(node, path, issue.message);

    if (members) {
      const differs = this.readObject(node, parts, path);
      return (sent) => (isObject(sent) ? differs(sent) : unless(false, sent));
    }
    if (!Array.isArray(value)) return (sent) => unless(normalised(sent, parts) === normalised(value, parts), sent);
    const lists = typed.filter((part) => allowsType(part, "array"));
    const allowsLength = ({ minItems = 0, maxItems = Infinity }: Schema): boolean =>
      minItems <= value.length && value.length <= maxItems;
    if (lists.length > 0 && !lists.some(allowsLength))
      this.mistake(node, path, `the schema allows no list of ${countOf(value.length, "item")} here`);
    const items = children.map((child, key) =>
      this.read(child, parts.flatMap((part) => schemaForItem(part, key) ?? []).filter(isObject), { parent: path, key }),
    );
    const isSet = parts.some((part) => part["x-toolgen-native"] === "Set");
    return (sent) => {
      if (!Array.isArray(sent) || sent.length !== items.length) return unless(false, sent);
      if (isSet) return unless(!pairUp(items, sent, (item, one) => !item(one)).includes(undefined), sent);
      return items.map((item, at) => item(sent[at])).find(Boolean);
    };
  }

  private mistake(node: JsonNode, path: Path, message: string): void {
    this.report(anchorOf(node), `${pathText(path) || "arguments"}: ${message}`);
  }

  private choicesOf(members: Map<string, JsonNode>, path: Path): JsonNode[] {
    const list = members.get(ONE_OF) as JsonNode;
    if (members.size > 1) this.mistake(list, path, `${ONE_OF} must be the only key; put the others inside its values`);
    if (Array.isArray(list.value) && list.children?.length) return list.children;
    this.mistake(list, path, `${ONE_OF} takes a list of one or more values, not ${quote(list.value)}`);
    return [];
  }

  private readObject(
    { members = new Map(), value }: JsonNode,
    allParts: readonly Schema[],
    parent: Path,
  ): (sent: Record<string, unknown>) => Mismatch | undefined {
    const listed = value as Record<string, Json>;
    // A listed discriminator, such as `kind: close`, rules out the other members of a union.
    const shaped = allParts.filter(
      (part) => part.properties || isObject(part.additionalProperties) || part.patternProperties,
    );
    const fitting = shaped.filter((part) =>
      Object.entries(propertiesOf(part)).every(
        ([key, member]) =>
          !members.has(key) || isContainer(listed[key]) || listed[key] === null || fitsKind(listed[key], member),
      ),
    );
    const parts = fitting.length > 0 ? fitting : shaped;
    const properties: Record<string, Schema> = Object.fromEntries(
      parts.flatMap((part) => Object.entries(propertiesOf(part))),
    );
    const isOpen =
      parts.some((part) => part.additionalProperties === true) ||
      (parent !== undefined &&
        keysOf(properties).length === 0 &&
        !parts.some((part) => part.additionalProperties === false));

    const expectations = [...members].map(([key, member]): [string, Expectation] => {
      const path = { parent, key };
      const schemas = parts.flatMap((part) => schemasForKey(part, key));
      if (schemas.length === 0 && !isOpen) this.mistake(member, path, explainUnknownKey(key, listed, { properties }));
      const isOptional = !parts.every((part) => requiredOf(part).includes(key));
      return [key, this.read(member, schemas, path, isOptional)];
    });
    return (sent) => {
      // The keys of a record are its data, so one too many is a difference.
      const extra = parent && Object.keys(sent).find((key) => !members.has(key) && !Object.hasOwn(properties, key));
      const mismatch = expectations.map(([key, expectation]) => expectation(getOwn(sent, key))).find(Boolean);
      return (
        mismatch ??
        (extra === undefined ? undefined : { path: { parent, key: extra }, expected: undefined, sent: sent[extra] })
      );
    };
  }
}
