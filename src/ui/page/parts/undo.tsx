import type { JSX } from "preact";

const MOST_STEPS = 200;

/** The states before and after the present one. What is typed into one box in a row counts as one step. */
export class UndoStack<State> {
  readonly past: State[] = [];
  readonly future: State[] = [];
  private box: Element | null = null;

  /** Call it with the state that a change is about to replace. */
  record(state: State): void {
    const box = document.activeElement?.closest("textarea, input:not([type=checkbox])") ?? null;
    if (!box || box !== this.box) this.past.push(state);
    this.past.splice(0, this.past.length - MOST_STEPS);
    this.future.length = 0;
    this.box = box;
  }

  step(isBack: boolean, present: State): State {
    const [from, to] = isBack ? [this.past, this.future] : [this.future, this.past];
    this.box = null;
    if (from.length === 0) return present;
    to.push(present);
    return from.pop() as State;
  }
}

interface UndoProps<State> {
  stack: UndoStack<State>;
  value: State;
  onChange(state: State): void;
}

export function UndoButtons<State>({ stack, value, onChange }: UndoProps<State>): JSX.Element {
  const stepper = (label: string, isBack: boolean, { length }: State[]): JSX.Element => (
    // Not `disabled`, which would take the focus away.
    <button
      type="button"
      class="small"
      aria-disabled={length === 0}
      onClick={() => onChange(stack.step(isBack, value))}
    >
      {label}
    </button>
  );
  return (
    <>
      {stepper("Undo", true, stack.past)}
      {stack.future.length > 0 && stepper("Redo", false, stack.future)}
    </>
  );
}

/** After a removal something else is under the pointer, so the rest of a double click must reach nothing. */
export function ignoreRepeatedClicks(): void {
  const stop = new AbortController();
  const swallow = (event: MouseEvent): void => {
    if (event.detail < 2) stop.abort();
    else {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  for (const type of ["mousedown", "click"] as const)
    document.addEventListener(type, swallow, { capture: true, signal: stop.signal });
}
