/**
 * Pairs as many of `wanted` as possible, each with an item of its own that it accepts. Gives each one's item, if it has
 * one. A first choice is undone where a later one needs it (augmenting paths), which a greedy match would miss.
 */
export function pairUp<Wanted, Item>(
  wanted: readonly Wanted[],
  items: readonly Item[],
  accepts: (wanted: Wanted, item: Item) => boolean,
): (Item | undefined)[] {
  const accepted = wanted.map((one) => items.flatMap((item, at) => (accepts(one, item) ? at : [])));
  const owners: (number | undefined)[] = [];
  const place = (one: number, tried: Set<number>): boolean =>
    (accepted[one] ?? []).some((at) => {
      if (tried.has(at)) return false;
      tried.add(at);
      const owner = owners[at];
      if (owner !== undefined && !place(owner, tried)) return false;
      owners[at] = one;
      return true;
    });
  for (const one of wanted.keys()) place(one, new Set());
  return wanted.map((_, one) => items[owners.indexOf(one)]);
}
