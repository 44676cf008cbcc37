/** The little grammar that the embedded policy knows. */

const STOP_WORDS = new Set(
  "a an and at from in into is it of on some the to under with you".split(" "),
);

/** Lower-cases a text, and drops its numbers, stop words and plural endings. */
export function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => word.replace(/(?<=..[^s])s$/, ""));
}

/**
 * The full names of a command's objects: the runs of words and numbers after its verb, between stop
 * words. "take the red mug 2 from shelf 1" has "red mug 2" and "shelf 1".
 */
export function objectsOf(command: string): string[] {
  const [, ...words] = command.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const objects: string[][] = [[]];
  for (const word of words) {
    if (STOP_WORDS.has(word)) objects.push([]);
    else objects.at(-1)!.push(word);
  }
  return objects.filter((object) => object.length > 0).map((object) => object.join(" "));
}
