/** Memoizes sentence templates, because games produce the same few sentences millions of times. */

type Phrase = (first: string, second?: string) => string;

export function memoizePhrase(template: (first: string, second: string) => string): Phrase {
  const cache = new Map<string, Map<string, string>>();
  return (first, second = "") => {
    let withFirst = cache.get(first);
    if (!withFirst) cache.set(first, (withFirst = new Map()));
    let phrase = withFirst.get(second);
    if (!phrase) withFirst.set(second, (phrase = template(first, second)));
    return phrase;
  };
}
