import type { JSX } from "preact";
import { useId } from "preact/hooks";

interface TabsProps<Name extends string> {
  label: string;
  names: readonly Name[];
  value: Name;
  onChange(name: NoInfer<Name>): void;
}

/** Radio buttons, which bring their own keys. */
export function Tabs<Name extends string>({ label, names, value, onChange }: TabsProps<Name>): JSX.Element {
  const group = useId();
  return (
    <div class="tabs" role="radiogroup" aria-label={label}>
      {names.map((name) => (
        <label key={name}>
          <input type="radio" name={group} checked={name === value} onChange={() => onChange(name)} />
          {name}
        </label>
      ))}
    </div>
  );
}
