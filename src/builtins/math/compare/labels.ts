/** Keeps each number of a list with its label: "7 ducks, 12 goats" is not "12 ducks, 7 goats". */

import type { MathValue } from "../values/value.js";

/**
 * Returns a test of whether a reply's item is labelled as a different reference item. A label that
 * the reference does not use is not a conflict, since "kids" may stand for "children".
 */
export function labelConflicts(
  reference: readonly MathValue[],
): (item: MathValue, target: MathValue) => boolean {
  const used = new Set(reference.flatMap(labelsOf));
  return (item, target) => {
    const [itemLabels, targetLabels] = [labelsOf(item), labelsOf(target)];
    const isMisplaced = itemLabels.some(
      (label) => used.has(label) && !targetLabels.includes(label),
    );
    return isMisplaced && targetLabels.some((label) => !itemLabels.includes(label));
  };
}

function labelsOf(value: MathValue): string[] {
  if (value.kind === "quantity") return value.labels.map(stem);
  if (value.kind !== "equation") return [];
  return [...(value.left.kind === "text" ? [stem(value.label)] : []), ...labelsOf(value.right)];
}

/** The stem that a noun's singular and its regular plural share. */
function stem(noun: string): string {
  return noun.replace(/(?:ies|es|s|e|y)$/, "");
}
