/** Picks a pseudo-random item. The sequence of picks is the same on every machine. */
export type Picker = <Item>(items: readonly Item[]) => Item;

/** A linear congruential generator, of which only the high bits are used. */
export function seededPicker(): Picker {
  let state = 1;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return items[((state >>> 16) * items.length) >>> 16]!;
  };
}
