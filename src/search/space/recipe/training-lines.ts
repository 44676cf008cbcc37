/** The `advantage`, `keep` and `forecast` lines that a candidate may have. */

import type { Survey } from "../../../trainer/session.js";
import type { BaseRecipe, Line } from "../base.js";
import { stepInputOf, type Signal } from "../signals.js";
import type { Bounds } from "./bounds.js";

/** Stands for the discount factor in an estimator's text. */
export const GAMMA = "GAMMA";

/** The alternatives for one kind of line, besides leaving it out. */
export interface LineFamily {
  readonly kind: Line["kind"];
  readonly texts: readonly string[];
}

/** The estimators that give each step its own credit, as far as their inputs are supplied. */
function stepEstimators({ specification }: BaseRecipe, survey: Survey | undefined): string[] {
  const [observation, value] = ["observation", "value"].map((input) =>
    survey?.inputs.includes(input) ? stepInputOf(specification, input) : undefined,
  );
  const returns = `discounted(step_total, ${GAMMA})`;
  return [
    `grpo(${returns})`,
    `whiten(${returns})`,
    ...(observation ? [`grpo(total) + anchored(${returns}, ${observation})`] : []),
    ...(value ? [`whiten(gae(step_total, ${value}, lambda = ${GAMMA}))`] : []),
  ];
}

/** A kind of line that the base has is left out, since the base's own line stays. */
export function lineFamiliesOf(
  base: BaseRecipe,
  [goal, ...signals]: readonly Signal[],
  { horizon }: Bounds,
  survey: Survey | undefined,
): LineFamily[] {
  const hasSteps = horizon ? horizon.limit > 1 : signals.some(({ node }) => node.level === "step");
  const estimators = ["dr_grpo(total)", ...(hasSteps ? stepEstimators(base, survey) : [])];
  const forecasts =
    hasSteps && survey?.abilities.includes("forecast") && goal!.range.low >= 0 ? [0.01, 0.1] : [];
  const families: LineFamily[] = [
    { kind: "advantage", texts: estimators.map((estimator) => `advantage = ${estimator}`) },
    { kind: "keep", texts: ["keep = std(total per group) > 0"] },
    {
      kind: "forecast",
      texts: forecasts.map((weight) => `forecast(3) = ${weight} * ${goal!.name}`),
    },
  ];
  return families.filter(({ kind }) => !base.declares(kind));
}
