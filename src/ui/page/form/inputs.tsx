// The controls for one value that has no parts.

import type { JSX, TargetedInputEvent, TargetedKeyboardEvent } from "preact";
import { useState } from "preact/hooks";
import type { Schema } from "../../../schema/schema.js";
import { parseOrUndefined } from "../../../support/json.js";
import { isLongNumber, parseExactly } from "../exact-json.js";
import { labelOf, type Option } from "./shape.js";

export interface InputProps {
  id: string;
  describedBy: string | undefined;
  shape: Schema;
  value: unknown;
  required: boolean;
  /** It has a place that would be sent as null or not at all if it stayed empty, as a list's item has. */
  mustBeFilled: boolean;
  isInvalid: boolean;
  onChange(value: unknown): void;
}

/** Between a value and the text in its box. Text that is no such value is sent as typed, for the tool to refuse. */
interface Codec {
  parse(text: string): unknown;
  format(value: unknown): string;
  inputType?: "date" | "datetime-local" | "text";
}

const DECIMAL = /^\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\s*$/i;

/** Null if it is not a valid date. */
const isoText = (time: unknown): string | null => new Date(time as string).toJSON();

const TEXT: Codec = { parse: String, format: String };
const ANY_JSON: Codec = {
  parse(text) {
    return parseOrUndefined(text) === undefined ? text : parseExactly(text);
  },
  format: JSON.stringify,
};
const DAY: Codec = { parse: String, format: (value) => isoText(value)?.slice(0, 10) ?? "", inputType: "date" };
const NUMBER: Codec = {
  parse(text) {
    if (!DECIMAL.test(text)) return text;
    // JSON has no plus sign, no leading zero and no bare point.
    return parseExactly(
      text
        .trim()
        .replace(/^\+?(-?)0*(?=\d)|^\+?(-?)(?=\.)/, (_, sign, bare) => sign ?? `${bare}0`)
        .replace(/\.(?!\d)/, ""),
    );
  },
  format: String,
  inputType: "text",
};
/** Typed in the user's time zone, and sent in UTC. */
const MOMENT: Codec = {
  parse: (text) => isoText(text) ?? text,
  format(value) {
    const date = new Date(value as string);
    return isoText(date.getTime() - date.getTimezoneOffset() * 60_000)?.replace(/(?::00)?\.\d+Z$/, "") ?? "";
  },
  inputType: "datetime-local",
};

function usualCodec({ type, format }: Schema): Codec {
  if (type === "number" || type === "integer") return NUMBER;
  if (type !== "string") return ANY_JSON;
  return format === "date" ? DAY : format === "date-time" ? MOMENT : TEXT;
}

/** A value that was typed as JSON, or for an earlier schema, gets a box that shows exactly what would be sent. */
function codecFor(value: unknown, usual: Codec): Codec {
  if (value === undefined) return usual;
  // A text box turns a carriage return into a line feed.
  if (isLongNumber(value) || (typeof value === "string" && value.includes("\r"))) return ANY_JSON;
  const shows = ({ parse, format }: Codec): boolean => format(value) !== "" && parse(format(value)) === value;
  return (usual === DAY || usual === MOMENT ? [usual, TEXT] : [usual]).find(shows) ?? ANY_JSON;
}

/** Enter sends the form, as in a box of one line. Shift+Enter starts a new line. */
function submitOnEnter(event: TargetedKeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function TextInput({
  id,
  describedBy,
  shape,
  value,
  required,
  mustBeFilled,
  isInvalid,
  onChange,
}: InputProps): JSX.Element {
  // "1." and "1" are one value, so the text is kept for as long as the value is the one that it gave.
  const [typed, setTyped] = useState<{ text: string; value: unknown; codec: Codec; usual: Codec }>();
  const usual = usualCodec(shape);
  const current = value !== undefined && typed?.value === value && typed.usual === usual ? typed : undefined;
  const codec = current?.codec ?? codecFor(value, usual);
  const text = current?.text ?? (value === undefined ? "" : codec.format(value));
  const onInput = ({ currentTarget: box }: TargetedInputEvent<HTMLInputElement | HTMLTextAreaElement>): void => {
    const parsed = box.value === "" ? undefined : codec.parse(box.value);
    setTyped({ text: box.value, value: parsed, codec, usual });
    onChange(parsed);
    // The usual box comes back, which may be another element.
    if (parsed === undefined && codec !== usual) queueMicrotask(() => document.getElementById(id)?.focus());
  };
  // Where anything is allowed, the tool would take it for a string.
  const isBrokenJson = codec === ANY_JSON && value === text && /^\s*["[{]/.test(text);
  const hint = shape.default ?? shape.examples?.[0];
  const common = {
    id,
    ref: (box: HTMLInputElement | HTMLTextAreaElement | null) =>
      box?.setCustomValidity(isBrokenJson ? "This is not JSON yet." : ""),
    value: text,
    required: mustBeFilled,
    placeholder:
      hint === undefined
        ? codec === ANY_JSON
          ? "JSON"
          : undefined
        : `${shape.default === undefined ? "for example" : "default:"} ${labelOf(hint)}`,
    "aria-describedby": describedBy,
    "aria-required": required,
    "aria-invalid": isInvalid,
    autocomplete: "off",
    spellcheck: false,
    onInput,
  };
  if (codec.inputType) return <input {...common} type={codec.inputType as "text"} step="any" />;
  return <textarea {...common} rows={1} class={codec === ANY_JSON ? "mono" : undefined} onKeyDown={submitOnEnter} />;
}

export function ChoiceInput(props: InputProps & { options: Option[] }): JSX.Element {
  const { id, describedBy, shape, value, required, mustBeFilled, onChange } = props;
  const isChosen = (option: Option): boolean => JSON.stringify(option.value) === JSON.stringify(value);
  // A value that an edit has removed from the choices stays in sight, since it is still what would be sent.
  const isStray = value !== undefined && !props.options.some(isChosen);
  const options = isStray ? [...props.options, { value, label: `${labelOf(value)} (not a choice)` }] : props.options;
  const unset = shape.default !== undefined ? `default: ${labelOf(shape.default)}` : required ? "Choose…" : "not set";
  return (
    <select
      id={id}
      aria-describedby={describedBy}
      aria-required={required}
      aria-invalid={props.isInvalid}
      required={mustBeFilled}
      class={value === undefined ? "unset" : undefined}
      value={value === undefined ? "" : options.findIndex(isChosen)}
      onChange={(event) => onChange(options[event.currentTarget.selectedIndex - 1]?.value)}
    >
      <option value="">{unset}</option>
      {options.map(({ label }, at) => (
        <option key={at} value={at}>
          {label}
        </option>
      ))}
    </select>
  );
}
