import { computed, effect, type Signal, signal } from "@preact/signals";
import type { ProjectState } from "../api.js";
import { parseExactly } from "./exact-json.js";

/** Larger values are not kept, since a browser gives a page only a few megabytes. */
const LARGEST_KEPT = 500_000;

/** A signal that outlives a reload of this tab. */
export function kept<Value>(key: string, initial: Value): Signal<Value> {
  const saved = sessionStorage.getItem(key);
  const state = signal<Value>(saved === null ? initial : (parseExactly(saved) as Value));
  effect(() => {
    const text = JSON.stringify(state.value);
    if (text.length <= LARGEST_KEPT) sessionStorage.setItem(key, text);
    else sessionStorage.removeItem(key);
  });
  return state;
}

export const project = signal<ProjectState | undefined>(undefined);
/** Changes when the rules do, or when the configuration breaks or is fixed. */
export const configuration = computed(() => JSON.stringify([project.value?.rules, project.value?.failure]));
export const isConnected = signal(true);

/** A browser opens only six connections to one server, so a tab in the background gives its own up. */
export function followProject(): void {
  let events: EventSource | undefined;
  const connect = (): void => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("state");
    events.onerror = () => {
      isConnected.value = false;
    };
    events.onmessage = ({ data }) => {
      isConnected.value = true;
      project.value = JSON.parse(data);
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}
