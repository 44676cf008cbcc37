/** Gives equal things equal numbers, counting from 0. */

export interface Numbering {
  readonly numbers: Int32Array;
  /** How many different numbers there are. */
  readonly distinct: number;
}

/** V8 hashes a text of over 16,383 code units by its length alone. */
const CHUNK = 8192;

export function numberTexts(texts: readonly string[]): Numbering {
  const short = new Map<string, number>();
  const long = new Map<string, number>();
  const chunks = new Map<string, number>();
  const numbers = new Int32Array(texts.length);

  for (let at = 0; at < texts.length; at++) {
    const text = texts[at]!;
    const fresh = short.size + long.size;
    numbers[at] =
      text.length <= CHUNK
        ? numberIn(short, text, fresh)
        : numberIn(long, shorten(text, chunks), fresh);
  }
  return { numbers, distinct: short.size + long.size };
}

/**
 * Numbers each run of `length` items. Two runs that overlap or touch
 * name a longer one, so the length doubles with each linear pass.
 */
export function numberRuns(items: Numbering, length: number): Numbering {
  let runs = items;
  for (let covered = 1; covered < length; covered *= 2) {
    runs = numberPairs(runs, Math.min(covered, length - covered));
  }
  return runs;
}

/** Numbers the pairs of items that stand `gap` apart. */
function numberPairs(items: Numbering, gap: number): Numbering {
  const count = items.numbers.length - gap;

  // A linked list of the positions of each first item.
  const heads = new Int32Array(items.distinct).fill(-1);
  const links = new Int32Array(count);
  for (let at = 0; at < count; at++) {
    const first = items.numbers[at]!;
    links[at] = heads[first]!;
    heads[first] = at;
  }

  // For each second item, the latest pair that has it.
  const latest = new Int32Array(items.distinct).fill(-1);
  const numbers = new Int32Array(count);
  let distinct = 0;

  for (const head of heads) {
    const earlier = distinct;
    for (let at = head; at >= 0; at = links[at]!) {
      const second = items.numbers[at + gap]!;
      if (latest[second]! < earlier) latest[second] = distinct++;
      numbers[at] = latest[second]!;
    }
  }
  return { numbers, distinct };
}

function numberIn(known: Map<string, number>, key: string, fresh: number): number {
  const number = known.get(key);
  if (number === undefined) known.set(key, fresh);
  return number ?? fresh;
}

/** A short key for a long text: each chunk is numbered with what came before it. */
function shorten(text: string, chunks: Map<string, number>): string {
  let key = "";
  for (let at = 0; at < text.length; at += CHUNK) {
    const chunk = `${key}:${text.slice(at, at + CHUNK)}`;
    key = String(numberIn(chunks, chunk, chunks.size));
  }
  return key;
}
