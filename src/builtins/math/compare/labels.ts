/** Keeps each number of a list with its label: "7 ducks, 12 goats" is not "12 ducks, 7 goats". */

import type { Value } from "../values/value.js";

/**
 * Says whether an item of a reply is labelled as another item of the reference than `target`.
 * Labels that the reference does not use are no conflict, since "kids" may stand for "children".
 */
export function labelConflicts(
  reference: readonly Value[],
): (item: Value, target: Value) => boolean {
  const used = new Set(reference.flatMap(labelsOf));
  return (item, target) => {
    const [ours, theirs] = [labelsOf(item), labelsOf(target)];
    const isMisplaced = ours.some((label) => used.has(label) && !theirs.includes(label));
    return isMisplaced && theirs.some((label) => !ours.includes(label));
  };
}

function labelsOf(value: Value): string[] {
  if (value.kind === "quantity") return value.labels.map(stem);
  if (value.kind !== "equation") return [];
  return [...(value.left.kind === "text" ? [stem(value.label)] : []), ...labelsOf(value.right)];
}

/** What a noun's singular and its regular plural have in common. */
function stem(noun: string): string {
  return noun.replace(/(?:ies|es|s|e|y)$/, "");
}
