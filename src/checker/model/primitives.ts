/**
 * Summarizes each primitive by a range. The definition is bounded once, in a symbolic batch of its
 * own, and the rest of the checker treats the primitive as an opaque signal within those bounds.
 *
 * A primitive is inlined instead if it reads the goal, or if it may not be finite and
 * `ModelOptions.opaque` does not cover it.
 */

import { within, type Interval } from "../../base/interval.js";
import type { Node } from "../../compiler/graph.js";
import { BOOL, isNumeric } from "../../compiler/types/type.js";
import { fromInterval, UNIT_INTERVAL, type Range } from "../numbers/range.js";
import { tightRange } from "../solver/extremes.js";
import { solve } from "../solver/solve.js";
import type { TermBuilder } from "../terms/builder.js";
import type { ModelOptions } from "./options.js";
import { averagedField, readBy } from "./signals.js";
import {
  membersOf,
  footprintOf,
  type SymbolicUnit,
  type SymbolicBatchBuilder,
} from "./symbolic-batch.js";
import { Translator, type SignalModel } from "./translator.js";

const BUDGET = 40_000;
/** Outward rounding widens an irrational bound by less than this fraction. */
const ROUNDING = 1e-9;

/** The parts of the model that the analysis of a primitive uses. */
interface EnclosingModel extends SignalModel {
  readonly terms: TermBuilder;
  readonly options: ModelOptions;
  readonly general: Translator;
  intervalOf(signal: Node): Interval;
}

interface Analysis {
  readonly bounds: Range;
  readonly signedZero: boolean;
  /** The unit at which the solver bounded the definition. Set only if the bounds may have slack. */
  readonly unit?: SymbolicUnit;
  /** The lowest and the highest value that the definition has been shown to attain. */
  readonly reached: [low: number, high: number];
}

export class Primitives {
  /** Whether some primitive is treated as opaque although it may be NaN or infinite. */
  hidesNonFinite = false;
  /** Whether some primitive is inlined because it may be NaN or infinite. */
  inlinesNonFinite = false;
  private readonly analyses = new Map<Node, Analysis | undefined>();
  /**
   * A separate uniform translator, since the model has none if only primitives read collections.
   */
  private uniform: Translator | undefined;

  constructor(
    private readonly model: EnclosingModel,
    private readonly batchBuilder: SymbolicBatchBuilder,
    /** The signals that assumptions narrow. */
    private readonly narrowed: ReadonlySet<Node>,
  ) {}

  /** The bounds of an opaque primitive. Undefined if the primitive has to be inlined. */
  boundsOf(primitive: Node): Range | undefined {
    if (!this.analyses.has(primitive)) this.analyses.set(primitive, this.analyse(primitive));
    return this.analyses.get(primitive)?.bounds;
  }

  hasSignedZero(primitive: Node): boolean {
    return this.analyses.get(primitive)!.signedZero;
  }

  /**
   * Whether the definition can be both as low and as high as `value`. This keeps a witness from
   * using a value that lies only in the slack of a bound. On an unbounded side the general
   * translation admits too much, so the uniform one is asked.
   */
  reaches(primitive: Node, value: number): boolean {
    const { terms, general, options } = this.model;
    const { bounds, unit, reached } = this.analyses.get(primitive)!;
    return ([-1, 1] as const).every((sign, side) => {
      if (!unit || sign * value <= sign * reached[side]!) return true;
      const translator = (sign > 0 ? bounds.high : bounds.low).isFinite
        ? general
        : (this.uniform ??= new Translator(
            { terms, budget: options.budget, uniform: true },
            this.model,
          ));
      const { real, nonFinite } = translator.value(primitive.operands[0]!, unit);
      const least = terms.number(sign * value - ROUNDING * Math.abs(value));
      const attains = terms.atMost(least, sign > 0 ? real : terms.negate(real));
      const formula = terms.and(translator.exists(unit), terms.not(nonFinite), attains);
      if (typeof solve(formula, options.budget.share(BUDGET / 10)) === "string") return false;
      reached[side] = value;
      return true;
    });
  }

  private analyse(primitive: Node): Analysis | undefined {
    const { model } = this;
    const { terms, general } = model;
    const { specification, budget, opaque } = model.options;
    const goal = specification.goal?.node;
    const [definition] = primitive.operands as [Node];
    if (!isNumeric(primitive) || (goal && readBy([definition]).includes(goal))) return undefined;

    const reached: Analysis["reached"] = [Infinity, -Infinity];
    if (primitive.type === BOOL) return { bounds: UNIT_INTERVAL, signedZero: false, reached };
    const field = averagedField(definition);
    if (field && !this.narrowed.has(field) && within(0, model.intervalOf(field))) {
      return { bounds: fromInterval(model.intervalOf(field)), signedZero: false, reached };
    }

    const read = readBy([
      primitive,
      ...specification.program.assumptions.map(({ exact }) => exact),
    ]);
    const { focalEpisodes } = this.batchBuilder.build(footprintOf(read), [{ role: "first" }]);
    const [unit] = membersOf(focalEpisodes[0]!, primitive.level) as [SymbolicUnit];
    const { real, nonFinite, signedZero } = general.value(definition, unit);
    const exists = general.exists(unit);
    const isFinite = solve(terms.and(exists, nonFinite), budget.share(BUDGET)) === "unsat";
    if (!isFinite && opaque !== "all" && !(opaque === "goal" && primitive === goal)) {
      this.inlinesNonFinite = true;
      return undefined;
    }
    this.hidesNonFinite ||= !isFinite;
    const precondition = terms.and(exists, terms.not(nonFinite));
    const bounds = tightRange(terms, real, precondition, budget.share(BUDGET)) ?? real.range;
    return { bounds, signedZero, reached, unit: primitive === goal ? undefined : unit };
  }
}
