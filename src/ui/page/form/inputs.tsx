// The controls for one value that has no parts.
import type { JSX, TargetedInputEvent, TargetedKeyboardEvent } from "preact";
import { useState } from "preact/hooks";
import type { Schema } from "../../../schema/schema.js";
import { isText } from "../../../support/json.js";
import { labelOf, type Option } from "./shape.js";

export interface InputProps {
  id: string;
  describedBy: string | undefined;
  shape: Schema;
  value: unknown;
  required: boolean;
  onChange(value: unknown): void;
}

/** Between a value and the text in its box. Text that is no such value is sent as typed, for the tool to refuse. */
interface Codec {
  parse(text: string): unknown;
  format(value: unknown): string;
  inputType?: "date" | "datetime-local" | "text";
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const DECIMAL = /^\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\s*$/i;
const isMoment = (value: unknown): value is string => isText(value) && !Number.isNaN(Date.parse(value));

const TEXT: Codec = { parse: String, format: String };
const ANY_JSON: Codec = { parse: jsonOrText, format: (value) => JSON.stringify(value) };
const DAY: Codec = { ...TEXT, inputType: "date" };
const NUMBER: Codec = {
  parse: (text) => (DECIMAL.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text),
  format: String,
  inputType: "text",
};
/** Typed in the user's time zone, and sent in UTC. */
const MOMENT: Codec = {
  parse: (text) => (isMoment(text) ? new Date(text).toISOString() : text),
  format(value) {
    const date = new Date(value as string);
    return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().replace(/(?::00)?\.\d+Z$/, "");
  },
  inputType: "datetime-local",
};

function codecFor({ type, format }: Schema, value: unknown): Codec {
  if (type === "number" || type === "integer") return typeof value === "object" ? ANY_JSON : NUMBER;
  if (type !== "string" || !isText(value ?? "") || value === null) return ANY_JSON;
  if (format === "date" && (!value || /^\d{4,}-\d\d-\d\d$/.test(value as string))) return DAY;
  return format === "date-time" && (!value || isMoment(value)) ? MOMENT : TEXT;
}

/** Enter sends the form, as in a box of one line. Shift+Enter starts a new line. */
function submitOnEnter(event: TargetedKeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

export function TextInput({ id, describedBy, shape, value, required, onChange }: InputProps): JSX.Element {
  // "1." and "1" are one value, so the text is kept for as long as the value is the one that it gave.
  const [typed, setTyped] = useState<{ text: string; value: unknown; codec: Codec }>();
  const current = typed && typed.value === value ? typed : undefined;
  const codec = current?.codec === ANY_JSON ? ANY_JSON : codecFor(shape, value);
  const onInput = ({
    currentTarget: { value: text },
  }: TargetedInputEvent<HTMLInputElement | HTMLTextAreaElement>): void => {
    const parsed = text === "" && !(required && codec === TEXT) ? undefined : codec.parse(text);
    setTyped({ text, value: parsed, codec });
    onChange(parsed);
  };
  const hint = shape.default ?? shape.examples?.[0];
  const common = {
    id,
    value: current?.text ?? (value === undefined || value === "" ? "" : codec.format(value)),
    placeholder:
      hint === undefined
        ? codec === ANY_JSON
          ? "JSON"
          : undefined
        : `${shape.default === undefined ? "for example" : "default:"} ${labelOf(hint)}`,
    "aria-describedby": describedBy,
    "aria-required": required,
    autocomplete: "off",
    spellcheck: false,
    onInput,
  };
  if (codec.inputType) return <input {...common} type={codec.inputType as "text"} />;
  return <textarea {...common} rows={1} class={codec === ANY_JSON ? "mono" : undefined} onKeyDown={submitOnEnter} />;
}

export function ChoiceInput(props: InputProps & { options: Option[] }): JSX.Element {
  const { id, describedBy, shape, value, required, onChange } = props;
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
      class={value === undefined ? "unset" : undefined}
      value={options.findIndex(isChosen)}
      onChange={(event) => onChange(options[Number(event.currentTarget.value)]?.value)}
    >
      <option value={-1}>{unset}</option>
      {options.map(({ label }, at) => (
        <option key={at} value={at}>
          {label}
        </option>
      ))}
    </select>
  );
}
