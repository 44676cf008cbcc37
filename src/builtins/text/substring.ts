/** Substring search in linear time. A match never splits a surrogate pair. */

import { isPairAt } from "./unicode.js";

/** V8's search can take `part.length` steps at each position, so longer parts use KMP instead. */
const MAX_NATIVE_LENGTH = 128;

/** Matches a part that starts or ends with half of a surrogate pair. */
const SPLIT_SURROGATE = /^[\udc00-\udfff]|[\ud800-\udbff]$/;

export function hasSubstring(text: string, part: string): boolean {
  if (part.length > text.length) return false;
  if (part.length > MAX_NATIVE_LENGTH) return knuthMorrisPratt(text, part);
  if (!text.includes(part)) return false;
  return !SPLIT_SURROGATE.test(part) || knuthMorrisPratt(text, part);
}

function knuthMorrisPratt(text: string, part: string): boolean {
  // The failure function: for each prefix, the length of its longest proper prefix that is also its
  // suffix.
  const borders = new Int32Array(part.length + 1);

  function advance(matched: number, unit: number): number {
    while (matched === part.length || part.charCodeAt(matched) !== unit) {
      if (matched === 0) return 0;
      matched = borders[matched]!;
    }
    return matched + 1;
  }

  for (let at = 1; at < part.length; at++) {
    borders[at + 1] = advance(borders[at]!, part.charCodeAt(at));
  }

  let matched = 0;
  for (let at = 0; at < text.length; at++) {
    matched = advance(matched, text.charCodeAt(at));
    if (matched < part.length) continue;
    if (!isPairAt(text, at - matched) && !isPairAt(text, at)) return true;
  }
  return false;
}
