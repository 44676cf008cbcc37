/**
 * The parts from which the recipe space builds: the terms and lines that the base recipe and the
 * environment allow, less those that the gate refuses even alone.
 */

import { printable } from "../../../base/wording.js";
import type { Node } from "../../../compiler/graph.js";
import type { Survey } from "../../../trainer/session.js";
import type { Gate } from "../../gate.js";
import type { BaseRecipe } from "../base.js";
import { furtherSignalsOf, type Signal } from "../signals.js";
import { Bounds } from "./bounds.js";
import { termFamiliesOf, type TermFamily } from "./terms.js";
import { GAMMA, lineFamiliesOf, type LineFamily } from "./training-lines.js";
import { linesOf, type RecipeTree, type Shape } from "./tree.js";

/** The weight and the discount factor with which a part is put to the gate. */
const [SCREENING_WEIGHT, SCREENING_GAMMA] = [0.3, "0.9"];

export interface Menu {
  readonly goal: Signal;
  readonly terms: readonly TermFamily[];
  readonly lines: readonly LineFamily[];
}

const definitionOf = (node: Node): Node =>
  node.op === "primitive" ? definitionOf(node.operands[0]!) : node;

/**
 * The base's signals, and the further ones whose inputs are known to be there: the trainer
 * supplies them, or the base reads them too. A signal that only renames an earlier one
 * is left out, so that no candidate pays one value in two terms.
 */
function offeredSignals(base: BaseRecipe, survey: Survey | undefined): Signal[] {
  const supplied = new Set([
    ...(survey?.inputs ?? []),
    ...base.requiredInputs,
    ...base.signals.flatMap(({ inputs }) => inputs),
  ]);
  const further = furtherSignalsOf(base.specification).filter(({ inputs }) =>
    inputs.every((input) => supplied.has(input)),
  );
  const signals = [...base.signals, ...further];
  const definitions = signals.map(({ node }) => definitionOf(node));
  return signals.filter((_, at) => definitions.indexOf(definitions[at]!) === at);
}

export function menuOf(
  base: BaseRecipe,
  survey: Survey | undefined,
  gate: Gate,
  warn: (warning: string) => void,
): Menu {
  const signals = offeredSignals(base, survey);
  const [goal, bounds] = [signals[0]!, new Bounds(base.specification, survey)];
  let firstRefusal: string | undefined;
  const isAdmitted = (parts: Partial<RecipeTree>): boolean => {
    const tree = { goal, terms: [], training: [], ...parts };
    const { refusal } = gate.decide(base.withLines(linesOf(tree)));
    firstRefusal ??= refusal;
    return refusal === undefined;
  };

  const isHonoured = ({ needs }: Shape): boolean =>
    survey?.abilities.includes("verdictAdvantages") ||
    needs.every(({ kind }) => kind !== "verdictAdvantage");

  const terms = termFamiliesOf(signals, bounds).map(({ name, shapes }) => ({
    name,
    shapes: shapes
      .filter(isHonoured)
      .filter((shape) =>
        isAdmitted({ terms: [{ name, shape, weight: SCREENING_WEIGHT, schedule: undefined }] }),
      ),
  }));
  if (firstRefusal && terms.every(({ shapes }) => shapes.length === 0)) {
    warn(
      `no term passes the gate, except perhaps the goal's; the first fails with ${printable(firstRefusal)}`,
    );
  }
  const lines = lineFamiliesOf(base, signals, bounds, survey).map(({ kind, texts }) => ({
    kind,
    texts: texts.filter((text) =>
      isAdmitted({ training: [{ kind, text: text.replace(GAMMA, SCREENING_GAMMA) }] }),
    ),
  }));
  return {
    goal,
    terms: terms.filter(({ shapes }) => shapes.length > 0),
    lines: lines.filter(({ texts }) => texts.length > 0),
  };
}
