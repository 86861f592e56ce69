// A form for any schema. Its state is the JSON value itself, so what was typed survives a change of schema.
import type { ComponentChildren, JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { propertiesOf, requiredOf, schemaForItem, schemasForKey } from "../../../schema/members.js";
import { ANYTHING, type Schema } from "../../../schema/schema.js";
import type { Union } from "../../../schema/union.js";
import { getOwn, isObject } from "../../../support/json.js";
import { ChoiceInput, type InputProps, TextInput } from "./inputs.js";
import { blankOf, branchesFor, branchLabel, optionsOf, resolved, typeLabel, unionIn } from "./shape.js";

interface PartProps<Value> {
  name: string;
  shape: Schema;
  root: Schema;
  value: Value;
  onChange(value: unknown): void;
}

interface FieldProps extends Omit<PartProps<unknown>, "shape"> {
  schema: Schema;
  required: boolean;
  onRemove?: (() => void) | undefined;
}

const LIMIT_WORDS: Readonly<Record<string, string>> = {
  minimum: "≥ #",
  exclusiveMinimum: "> #",
  maximum: "≤ #",
  exclusiveMaximum: "< #",
  maxLength: "at most # characters",
  maxItems: "at most # items",
  pattern: "/#/",
};

function limitsText(shape: Schema): string[] {
  return Object.entries(LIMIT_WORDS).flatMap(([key, words]) =>
    shape[key] === undefined ? [] : words.replace("#", () => String(shape[key])),
  );
}

/** The button that was pressed may be gone after the change, so the focus goes to what it made or left. */
function refocus(button: HTMLElement, pick: (field: Element) => Element | null | undefined): void {
  const field = button.closest(".field, form");
  setTimeout(
    () => field && (pick(field) ?? field).querySelector<HTMLElement>("input, textarea, select, button.add")?.focus(),
  );
}

function AddButton({ children, onAdd }: { children: ComponentChildren; onAdd(): void }): JSX.Element {
  const add = (button: HTMLElement): void => {
    refocus(button, (field) => [...field.querySelectorAll(":scope > .items > .field")].at(-1));
    onAdd();
  };
  return (
    <button type="button" class="small add" onClick={(event) => add(event.currentTarget)}>
      {children}
    </button>
  );
}

function Items({ name, shape, root, value, onChange }: PartProps<unknown[]>): JSX.Element {
  const fixed = shape.prefixItems?.length ?? 0;
  const schemaAt = (at: number): Schema => schemaForItem(shape, at) || ANYTHING;
  const blankAt = (at: number): unknown =>
    blankOf(schemaAt(at), root) ?? (typeLabel(schemaAt(at), root) === "string" && !schemaAt(at).enum ? "" : undefined);
  return (
    <div class="parts items">
      {value.map((item, at) => (
        <Field
          key={at}
          name={`${name} ${schemaAt(at).title ?? at + 1}`}
          {...{ root, schema: schemaAt(at), value: item, required: true }}
          onChange={(next) => onChange(value.with(at, next))}
          onRemove={at >= fixed || at === value.length - 1 ? () => onChange(value.toSpliced(at, 1)) : undefined}
        />
      ))}
      {value.length < (shape.maxItems ?? Number.POSITIVE_INFINITY) && (
        <AddButton onAdd={() => onChange([...value, blankAt(value.length)])}>Add to {name}</AddButton>
      )}
    </div>
  );
}

function NewKey({ name, onAdd }: { name: string; onAdd(key: string): void }): JSX.Element {
  const [key, setKey] = useState("");
  const add = (event: Event): void => {
    event.preventDefault();
    if (key !== "") onAdd(key);
    setKey("");
  };
  return (
    <div class="controls new-key">
      <input
        aria-label={`New key in ${name}`}
        placeholder="new key"
        value={key}
        onInput={(event) => setKey(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && add(event)}
      />
      <button type="button" class="small add" onClick={add}>
        Add key
      </button>
    </div>
  );
}

const UNDECLARED: Schema = { description: "The tool has no such parameter." };

/** `hidden` is a union's discriminator, which the choice of branch has set. */
export function Members(props: PartProps<Record<string, unknown>> & { hidden?: string | undefined }): JSX.Element {
  const { name, shape, root, value, onChange, hidden } = props;
  const declared = propertiesOf(shape);
  const set = (key: string, member: unknown): void => onChange({ ...value, [key]: member });
  const remove = (key: string): void =>
    onChange(Object.fromEntries(Object.entries(value).filter(([other]) => other !== key)));
  const isClosed = shape.additionalProperties === false;
  const isRecord = shape.patternProperties || shape.additionalProperties || (!isClosed && !shape.properties);
  const others = Object.keys(value).filter(
    (key) => !Object.hasOwn(declared, key) && (isRecord || value[key] !== undefined),
  );
  const schemaOf = (key: string): Schema => schemasForKey(shape, key)[0] ?? (isClosed ? UNDECLARED : ANYTHING);
  return (
    <div class="parts">
      {[...Object.keys(declared).filter((key) => key !== hidden), ...others].map((key) => (
        <Field
          key={key}
          {...{ name: key, root, schema: schemaOf(key), value: getOwn(value, key) }}
          required={requiredOf(shape).includes(key) || others.includes(key)}
          onChange={(member) => set(key, member)}
          onRemove={others.includes(key) ? () => remove(key) : undefined}
        />
      ))}
      {isRecord && <NewKey name={name} onAdd={(key) => set(key, getOwn(value, key) ?? blankOf(schemaOf(key), root))} />}
    </div>
  );
}

function Branches({ union, ...props }: PartProps<unknown> & InputProps & { union: Union }): JSX.Element {
  const { name, root, value, onChange } = props;
  // A blank value does not show which branch it is meant for.
  const [picked, pick] = useState(-1);
  const likely = branchesFor(value, union);
  const choice = union.branches[picked];
  const keepsChoice = choice && (likely.length === 0 || likely.includes(choice) || typeof value === "string");
  const branch = keepsChoice ? choice : likely[0];
  const options = union.branches.map((one, at) => ({ value: at, label: branchLabel(one, union, root) }));
  const choose = (at: unknown): void => {
    pick((at as number) ?? -1);
    onChange(blankOf(union.branches[at as number]?.shape, root));
  };
  if (!branch && value !== undefined) return <TextInput {...props} shape={ANYTHING} />;
  const key = union.discriminator?.key;
  const hidden = key !== undefined && branch?.literals.get(key)?.length === 1 ? key : undefined;
  return (
    <>
      <ChoiceInput {...props} options={options} value={branch && union.branches.indexOf(branch)} onChange={choose} />
      {branch?.shape.type === "object" && isObject(value) ? (
        <Members
          key={union.branches.indexOf(branch)}
          {...{ name, root, value, onChange, hidden, shape: branch.shape }}
        />
      ) : (
        branch &&
        optionsOf(branch.shape, root)?.length !== 1 && (
          <div class="parts">
            <Field
              {...{ name: `${name} value`, root, value, onChange }}
              schema={{ ...branch.shape, description: undefined }}
              required
            />
          </div>
        )
      )}
    </>
  );
}

function Field({ name, schema, root, value, required, onChange, onRemove }: FieldProps): JSX.Element {
  const id = useId();
  const shape = resolved(schema, root);
  const options = optionsOf(shape, root);
  const union = options ? undefined : unionIn(shape, root);
  const isList = shape.type === "array" && Array.isArray(value);
  const isMap = shape.type === "object" && isObject(value);
  const isAbsent = (shape.type === "array" || shape.type === "object") && value === undefined;
  const isGroup = !options && !union && (isList || isMap || isAbsent);
  const remove = onRemove ?? (isGroup && !isAbsent && !required ? () => onChange(undefined) : undefined);
  const describedBy = shape.description ? `${id}-about` : undefined;
  const common = { id, describedBy, name, shape, root, value, required, onChange };
  const start = (): void => {
    const blank = blankOf(shape, root);
    onChange(Array.isArray(blank) && blank.length === 0 ? [blankOf(shape.items, root)] : blank);
  };
  const Label = isGroup ? "span" : "label";
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: it has a label only where it is a group
    <div class="field" role={isGroup ? "group" : undefined} aria-labelledby={isGroup ? `${id}-name` : undefined}>
      <div class="field-head">
        <Label id={`${id}-name`} class="field-name" for={isGroup ? undefined : id}>
          {name}
        </Label>
        <span class="muted type">{[typeLabel(shape, root), ...limitsText(shape)].join(" · ")}</span>
        {required && !onRemove && <span class="required">required</span>}
        {remove && (
          <button
            type="button"
            class="link"
            aria-label={`Remove ${name}`}
            onClick={({ currentTarget }) => {
              refocus(
                onRemove ? (currentTarget.closest<HTMLElement>(".parts") ?? currentTarget) : currentTarget,
                () => null,
              );
              remove();
            }}
          >
            Remove
          </button>
        )}
      </div>
      {describedBy && (
        <p id={describedBy} class="about">
          {shape.description}
        </p>
      )}
      {options ? (
        <ChoiceInput {...common} options={options} />
      ) : union ? (
        <Branches {...common} union={union} />
      ) : isList ? (
        <Items {...common} value={value} />
      ) : isMap ? (
        <Members {...common} value={value} />
      ) : isAbsent ? (
        <AddButton onAdd={start}>Add {name}</AddButton>
      ) : (
        <TextInput {...common} />
      )}
    </div>
  );
}
