import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { countOf } from "../../../support/wording.js";
import type { ListedItem } from "../../api.js";

/** Only the rows in sight are rendered, so each has a fixed height. */
const ROW_PX = 52;
const SPARE_ROWS = 10;

/** Every word must be somewhere. Matches in the name come first. */
export function searchItems(items: readonly ListedItem[], query: string): readonly ListedItem[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const textOf = ({ kind, key, name, functionName, description, errors, warnings }: ListedItem): string =>
    `${kind} ${key} ${name} ${functionName} ${description} ${errors > 0 ? "errors" : ""} ${warnings > 0 ? "warnings" : ""}`;
  const found = items.filter((item) => matches(textOf(item)));
  return [...found.filter(({ name }) => matches(name)), ...found.filter(({ name }) => !matches(name))];
}

interface ListProps {
  items: readonly ListedItem[];
  /** Its position in `items`, or -1. */
  selected: number;
  onSelect(key: string): void;
  query: string;
  onSearch(query: string): void;
}

export function ItemList({ items, selected, onSelect, query, onSearch }: ListProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [scrolled, setScrolled] = useState(0);
  useLayoutEffect(() => {
    const { current: list } = box;
    const top = selected * ROW_PX;
    if (list) list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_PX - list.clientHeight));
  }, [selected, items.length]);

  const move = (event: KeyboardEvent, moves: Record<string, number>): void => {
    const to = moves[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const item = items[Math.max(0, Math.min(items.length - 1, to))];
    if (item) onSelect(item.key);
  };
  const steps = { ArrowDown: selected + 1, ArrowUp: selected - 1, PageDown: selected + 10, PageUp: selected - 10 };
  const first = Math.max(0, Math.floor(scrolled / ROW_PX) - SPARE_ROWS);
  const rows = items.slice(first, first + Math.ceil(Math.max(innerHeight, screen.height) / ROW_PX) + 2 * SPARE_ROWS);
  const active = selected >= first && selected < first + rows.length ? `item-${selected}` : undefined;
  return (
    <>
      <input
        type="search"
        aria-label="Search"
        placeholder="Search names and descriptions"
        value={query}
        onInput={(event) => onSearch(event.currentTarget.value)}
        onKeyDown={(event) => move(event, steps)}
      />
      <div
        ref={box}
        class="item-list"
        role="listbox"
        tabIndex={0}
        hidden={items.length === 0}
        aria-label="Tools, resources and prompts"
        aria-activedescendant={active}
        onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}
        onKeyDown={(event) => move(event, { ...steps, Home: 0, End: items.length })}
      >
        <div style={{ height: `${items.length * ROW_PX}px`, paddingTop: `${first * ROW_PX}px` }}>
          {rows.map(({ key, kind, name, description, errors, warnings }, offset) => (
            // biome-ignore lint/a11y: the list holds the focus and takes the keys
            <div
              key={key}
              id={`item-${first + offset}`}
              role="option"
              style={{ height: `${ROW_PX}px` }}
              aria-selected={first + offset === selected}
              aria-posinset={first + offset + 1}
              aria-setsize={items.length}
              onClick={() => onSelect(key)}
            >
              <div>
                <span class="mono name">{name}</span>
                {kind !== "tool" && <span class="badge">{kind}</span>}
                {errors > 0 && <span class="badge error">{countOf(errors, "error")}</span>}
                {errors === 0 && warnings > 0 && <span class="badge warning">{countOf(warnings, "warning")}</span>}
              </div>
              <p>{description.split("\n", 1)[0]}</p>
            </div>
          ))}
        </div>
      </div>
    </>
  );
}
