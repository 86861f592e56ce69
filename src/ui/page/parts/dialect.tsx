import type { JSX } from "preact";
import { hasStrictMode, type TargetName, targetNames } from "../../../model/target-names.js";
import type { ShownDefinition } from "../../api.js";

/** "" leaves the target to the text. */
interface Choice<Target> {
  target: Target;
  strict: boolean;
}

interface DialectProps<Target> {
  value: Choice<Target>;
  onChange(value: Choice<Target>): void;
  label?: string;
  /** The words for the target "", if it is offered. */
  unset?: string;
}

export function DialectPicker<Target extends TargetName | "">(props: DialectProps<Target>): JSX.Element {
  const { value, onChange, label = "Target", unset } = props;
  const allowsStrict = (target: TargetName | ""): boolean => target === "" || hasStrictMode(target);
  const choose = (target: Target): void => onChange({ target, strict: value.strict && allowsStrict(target) });
  const canBeStrict = allowsStrict(value.target);
  return (
    <div class="controls">
      <label class="inline">
        {label}
        <select value={value.target} onChange={(event) => choose(event.currentTarget.value as Target)}>
          {unset && <option value="">{unset}</option>}
          {targetNames.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </label>
      <label class="inline" title={canBeStrict ? undefined : `${value.target} has no strict mode`}>
        <input
          type="checkbox"
          class="switch"
          checked={value.strict}
          disabled={!canBeStrict}
          onChange={(event) => onChange({ ...value, strict: event.currentTarget.checked })}
        />
        Strict
      </label>
    </div>
  );
}

export function Tokens({ tokens }: Pick<ShownDefinition, "tokens">): JSX.Element {
  return <span class="muted">about {tokens.toLocaleString("en")} tokens</span>;
}
