import type { JSX } from "preact";
import type { Finding } from "../../../model/finding.js";
import { type DraftParameter, ITEM_TYPES, itemTypeOf, PARAMETER_TYPES, takesValues } from "../../draft.js";
import { Words } from "../parts/notice.js";

interface RowProps {
  parameter: DraftParameter;
  /** From 1. */
  position: number;
  findings: Finding[];
  onChange(parameter: DraftParameter): void;
  onRemove(): void;
}

export function Marks({ findings = [] }: { findings: Finding[] | undefined }): JSX.Element {
  return (
    <>
      {findings.map(({ severity, message }, at) => (
        <p key={at} class={`issue ${severity}`}>
          <Words text={message} />
        </p>
      ))}
    </>
  );
}

export function ParameterRow({ parameter, position, findings, onChange, onRemove }: RowProps): JSX.Element {
  const bind = (key: Exclude<keyof DraftParameter, "required">): { value: string; onInput(event: Event): void } => ({
    value: parameter[key],
    onInput: (event) => onChange({ ...parameter, [key]: (event.currentTarget as HTMLInputElement).value }),
  });
  const typePicker = (label: string, key: "type" | "itemType", types: readonly string[]): JSX.Element => (
    <label>
      {label}
      <select {...bind(key)}>
        {types.map((type) => (
          <option key={type}>{type}</option>
        ))}
      </select>
    </label>
  );
  return (
    <fieldset class="parameter" aria-label={`Parameter ${position}`}>
      <div class="row">
        <label class="grow">
          Name
          <input class="mono" spellcheck={false} autocomplete="off" {...bind("name")} />
        </label>
        {typePicker("Type", "type", PARAMETER_TYPES)}
        {parameter.type === "array" && typePicker("Item type", "itemType", ITEM_TYPES)}
        <label class="inline">
          <input
            type="checkbox"
            checked={parameter.required}
            onChange={(event) => onChange({ ...parameter, required: event.currentTarget.checked })}
          />
          Required
        </label>
      </div>
      <div class="row">
        <label class="grow wide">
          Description
          <textarea rows={1} {...bind("description")} />
        </label>
        {takesValues(parameter) && (
          <label class="grow">
            Allowed values
            <textarea
              rows={1}
              class="mono"
              spellcheck={false}
              autocomplete="off"
              placeholder={itemTypeOf(parameter) === "string" ? "any, or: a, b, c" : "any, or: 1, 2, 3"}
              {...bind("values")}
            />
          </label>
        )}
      </div>
      {parameter.name.trim() === "" && <p class="muted">It is left out until it has a name.</p>}
      <Marks findings={findings} />
      <button type="button" class="quiet small" aria-label={`Remove parameter ${position}`} onClick={onRemove}>
        Remove
      </button>
    </fieldset>
  );
}
