/** Games say the same few sentences millions of times, so each is put together once. */

type Phrase = (first: string, second?: string) => string;

export function remembered(spell: (first: string, second: string) => string): Phrase {
  const known = new Map<string, Map<string, string>>();
  return (first, second = "") => {
    let withFirst = known.get(first);
    if (!withFirst) known.set(first, (withFirst = new Map()));
    let phrase = withFirst.get(second);
    if (!phrase) withFirst.set(second, (phrase = spell(first, second)));
    return phrase;
  };
}
