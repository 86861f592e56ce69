// A form for any schema. Its state is the JSON value itself, so what was typed survives a change of schema.
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext, useId, useRef, useState } from "preact/hooks";
import { propertiesOf, requiredOf, schemaForItem, schemasForKey } from "../../../schema/members.js";
import { ANYTHING, type Schema } from "../../../schema/schema.js";
import { scalarsOf, type Union } from "../../../schema/union.js";
import { getOwn, isObject } from "../../../support/json.js";
import { type Path, pathText } from "../../../validate/issue.js";
import { ignoreRepeatedClicks } from "../parts/undo.js";
import { ChoiceInput, type InputProps, TextInput } from "./inputs.js";
import { useIssue } from "./issues.js";
import { blankOf, branchFor, branchLabel, optionsOf, resolved, typeLabel, unionIn } from "./shape.js";

interface PartProps<Value> {
  name: string;
  path: Path;
  shape: Schema;
  root: Schema;
  value: Value;
  onChange(value: unknown): void;
}

interface FieldProps extends Omit<PartProps<unknown>, "shape"> {
  schema: Schema;
  required: boolean;
  mustBeFilled: boolean;
  onRemove?: (() => void) | undefined;
  /** The field around it has the same path, and shows the issue. */
  isBranch?: boolean;
}

const LIMIT_WORDS: Readonly<Record<string, string>> = {
  minimum: "≥ #",
  exclusiveMinimum: "> #",
  maximum: "≤ #",
  exclusiveMaximum: "< #",
  multipleOf: "in steps of #",
  minLength: "length ≥ #",
  maxLength: "length ≤ #",
  minItems: "length ≥ #",
  maxItems: "length ≤ #",
  pattern: "/#/",
};

/** A longer one, such as zod's pattern for a date, helps nobody to type. */
const LONGEST_LIMIT = 60;

function limitsText(shape: Schema): string[] {
  return Object.entries(LIMIT_WORDS)
    .flatMap(([key, words]) => (shape[key] === undefined ? [] : words.replace("#", () => String(shape[key]))))
    .filter(({ length }) => length <= LONGEST_LIMIT);
}

/** Call it after a change, which may remove the button that was pressed. It looks once the change is drawn. */
function focusIn(find: () => Element | null | undefined): void {
  queueMicrotask(() => find()?.querySelector<HTMLElement>("input, textarea, select, button.add")?.focus());
}

function AddButton({ children, onAdd }: { children: ComponentChildren; onAdd(): void }): JSX.Element {
  const add = (field: Element | null): void => {
    onAdd();
    focusIn(() => [...(field?.querySelectorAll(":scope > .items > .field") ?? [])].at(-1) ?? field);
  };
  return (
    <button type="button" class="small add" onClick={(event) => add(event.currentTarget.closest(".field"))}>
      {children}
    </button>
  );
}

/** What was typed and is not part of the value, such as a branch that was left. It outlives the boxes that held it. */
export const setAside = new Map<string, unknown>();
export const FormName = createContext("");
const usePlace = (path: Path): string => `${useContext(FormName)} ${pathText(path)}`;

let lastItemKey = 0;

function Items({ name, path, shape, root, value, onChange }: PartProps<unknown[]>): JSX.Element {
  const fixed = shape.prefixItems?.length ?? 0;
  const schemaAt = (at: number): Schema => schemaForItem(shape, at) || ANYTHING;
  // An item's boxes hold more than its value, such as its choice of branch, and must move up with it.
  const keys = useRef<number[]>([]).current;
  while (keys.length < value.length) keys.push(++lastItemKey);
  const remove = (at: number): void => {
    keys.splice(at, 1);
    onChange(value.toSpliced(at, 1));
  };
  return (
    <div class="parts items">
      {value.map((item, at) => (
        <Field
          key={keys[at]}
          name={`${name} ${schemaAt(at).title ?? at + 1}`}
          path={{ parent: path, key: at }}
          {...{ root, schema: schemaAt(at), value: item, required: true, mustBeFilled: true }}
          onChange={(next) => onChange(value.with(at, next))}
          onRemove={at >= fixed || at === value.length - 1 ? () => remove(at) : undefined}
        />
      ))}
      {value.length < (shape.maxItems ?? Number.POSITIVE_INFINITY) && (
        <AddButton onAdd={() => onChange([...value, blankOf(schemaAt(value.length), root)])}>Add to {name}</AddButton>
      )}
    </div>
  );
}

function NewKey({ name, path, onAdd }: { name: string; path: Path; onAdd(key: string): void }): JSX.Element {
  const place = `${usePlace(path)} new key`;
  const [key, setKey] = useState(String(setAside.get(place) ?? ""));
  setAside.set(place, key);
  const add = (event: Event): void => {
    event.preventDefault();
    if (key === "") return;
    const siblings = (event.currentTarget as Element).closest(".parts")?.children ?? [];
    onAdd(key);
    setKey("");
    focusIn(() => [...siblings].find((field) => field.querySelector(".field-name")?.textContent === key));
  };
  return (
    <div class="controls new-key">
      <input
        ref={(box) => box?.setCustomValidity(key && "Add this key, or clear it.")}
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
  const { name, path, shape, root, value, onChange, hidden } = props;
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
          path={{ parent: path, key }}
          {...{ name: key, root, schema: schemaOf(key), value: getOwn(value, key) }}
          required={requiredOf(shape).includes(key) || others.includes(key)}
          mustBeFilled={others.includes(key)}
          onChange={(member) => set(key, member)}
          onRemove={others.includes(key) ? () => remove(key) : undefined}
        />
      ))}
      {isRecord && (
        <NewKey name={name} path={path} onAdd={(key) => set(key, getOwn(value, key) ?? blankOf(schemaOf(key), root))} />
      )}
    </div>
  );
}

function Branches({ union, ...props }: PartProps<unknown> & InputProps & { union: Union }): JSX.Element {
  const { name, path, root, value } = props;
  const options = union.branches.map((one, at) => ({ value: at, label: branchLabel(one, union, root) }));
  // A half-filled value may not show which branch it is meant for. A choice lasts until the schema moves
  // that branch, or something else, such as Undo, changes the value.
  const [picked, pick] = useState<{ at: number; label: string | undefined; value: unknown }>();
  const place = usePlace(path);
  const isPicked = picked && options[picked.at]?.label === picked.label && picked.value === value;
  const branch = isPicked ? union.branches[picked.at] : branchFor(value, union);
  if (!branch && value !== undefined) return <TextInput {...props} shape={ANYTHING} />;
  const position = branch && union.branches.indexOf(branch);
  const change = (at: number | undefined, next: unknown): void => {
    pick(at === undefined ? undefined : { at, label: options[at]?.label, value: next });
    props.onChange(next);
  };
  const choose = (at: unknown): void => {
    // What was typed in a branch is there again on the way back.
    const keyOf = (one: unknown): string => `${place} ${one} ${options[one as number]?.label}`;
    if (branch) setAside.set(keyOf(position), value);
    change(at as number, setAside.get(keyOf(at)) ?? blankOf(union.branches[at as number]?.shape, root));
  };
  const part = { root, path, onChange: (next: unknown) => change(position, next) };
  const isOnly = (values: unknown[] | undefined, given: unknown): boolean =>
    values?.length === 1 && values[0] === given;
  const hidden = branch?.required.find(
    (key) => key === union.discriminator?.key && isObject(value) && isOnly(branch.literals.get(key), value[key]),
  );
  return (
    <>
      <ChoiceInput {...props} options={options} value={position} onChange={choose} />
      {branch?.shape.type === "object" && isObject(value) ? (
        <Members key={position} {...part} {...{ name, value, hidden, shape: branch.shape }} />
      ) : (
        branch &&
        !isOnly(scalarsOf(branch.shape, root), value) && (
          <div key={position} class="parts">
            <Field
              {...part}
              {...{ name: `${name} value`, value, required: true, mustBeFilled: true, isBranch: true }}
              schema={{ ...branch.shape, description: undefined }}
            />
          </div>
        )
      )}
    </>
  );
}

function Field({ schema, onRemove, isBranch, ...props }: FieldProps): JSX.Element {
  const { name, path, root, value, required, onChange } = props;
  const issue = useIssue(path, value);
  const id = useId();
  const shape = resolved(schema, root);
  const options = optionsOf(shape, root);
  const union = options ? undefined : unionIn(shape, root);
  const isList = shape.type === "array" && Array.isArray(value);
  const isMap = shape.type === "object" && isObject(value);
  const isAbsent = (shape.type === "array" || shape.type === "object") && value === undefined;
  const isGroup = !options && !union && (isList || isMap || isAbsent);
  const remove = onRemove ?? (isGroup && !isAbsent && !required ? () => onChange(undefined) : undefined);
  const shownIssue = isBranch ? undefined : issue;
  const describedBy = [shape.description && `${id}-about`, shownIssue && `${id}-issue`].filter(Boolean).join(" ");
  const common = { ...props, id, shape, describedBy: describedBy || undefined, isInvalid: issue !== undefined };
  const start = (): void => {
    const blank = blankOf(shape, root);
    onChange(Array.isArray(blank) && blank.length === 0 ? [blankOf(schemaForItem(shape, 0), root)] : blank);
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
            onClick={(event) => {
              ignoreRepeatedClicks();
              const holder = event.currentTarget.closest(onRemove ? ".parts" : ".field");
              remove();
              focusIn(() => (holder?.childElementCount ? holder : document.querySelector("form")));
            }}
          >
            Remove
          </button>
        )}
      </div>
      {shape.description && (
        <p id={`${id}-about`} class="about">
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
      {shownIssue && (
        <p id={`${id}-issue`} class="issue error">
          {shownIssue}
        </p>
      )}
    </div>
  );
}
