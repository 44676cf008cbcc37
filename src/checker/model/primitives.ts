/** What each primitive can be. It is analysed in a world of its own, and is a signal from then on. */

import { within } from "../../base/interval.js";
import type { Node } from "../../compiler/graph.js";
import { BOOL, isNumeric } from "../../compiler/types/type.js";
import { fromInterval, UNIT, type Range } from "../numbers/range.js";
import { extent } from "../solver/extremes.js";
import { solve } from "../solver/solve.js";
import type { Model } from "./model.js";
import { averagedField, readBy } from "./signals.js";
import { Translator } from "./translator.js";
import { membersOf, reachOf, type Unit, type Worlds } from "./world.js";

const EFFORT = 40_000;
/** Irrational bounds are rounded outwards by less than this share. */
const ROUNDING = 1e-9;

interface Analysis {
  readonly bounds: Range;
  readonly signedZero: boolean;
  /** Where the definition was bounded by a proof, which may leave some slack. */
  readonly unit?: Unit;
  /** The lowest and the highest value that it is known to get to. */
  readonly reached: [low: number, high: number];
}

export class Primitives {
  /** Whether holding one keeps a possible NaN or infinity out of sight. */
  hidesFault = false;
  /** Whether one is looked into because it may not be finite. */
  showsFault = false;
  private readonly analyses = new Map<Node, Analysis | undefined>();
  /** The model has none where all crowds are inside primitives. */
  private alike: Translator | undefined;

  constructor(
    private readonly model: Model,
    private readonly worlds: Worlds,
    /** The signals that assumptions narrow. */
    private readonly narrowed: ReadonlySet<Node>,
  ) {}

  /** Nothing where the checker has to look inside it. */
  boundsOf(primitive: Node): Range | undefined {
    if (!this.analyses.has(primitive)) this.analyses.set(primitive, this.analyse(primitive));
    return this.analyses.get(primitive)?.bounds;
  }

  hasSignedZero(primitive: Node): boolean {
    return this.analyses.get(primitive)!.signedZero;
  }

  /**
   * Whether the definition gets as low as `value`, and as high. A witness must not live in the slack
   * of a bound. Where there is no bound, only crowds that are alike are trusted to show it.
   */
  reaches(primitive: Node, value: number): boolean {
    const { terms, general, premises } = this.model;
    const { bounds, unit, reached } = this.analyses.get(primitive)!;
    return ([-1, 1] as const).every((sign, side) => {
      if (!unit || sign * value <= sign * reached[side]!) return true;
      const view = (sign > 0 ? bounds.high : bounds.low).isFinite
        ? general
        : (this.alike ??= new Translator(
            { terms, budget: premises.budget, alike: true },
            this.model,
          ));
      const { real, bad } = view.value(primitive.operands[0]!, unit);
      const least = terms.number(sign * value - ROUNDING * Math.abs(value));
      const getsThere = terms.atMost(least, sign > 0 ? real : terms.negate(real));
      const claim = terms.and(view.exists(unit), terms.not(bad), getsThere);
      if (typeof solve(claim, premises.budget.share(EFFORT / 10)) === "string") return false;
      reached[side] = value;
      return true;
    });
  }

  private analyse(primitive: Node): Analysis | undefined {
    const { model } = this;
    const { terms, general } = model;
    const { specification, budget, holds } = model.premises;
    const goal = specification.goal?.node;
    const [definition] = primitive.operands as [Node];
    if (!isNumeric(primitive) || (goal && readBy([definition]).includes(goal))) return undefined;

    const reached: Analysis["reached"] = [Infinity, -Infinity];
    if (primitive.type === BOOL) return { bounds: UNIT, signedZero: false, reached };
    const field = averagedField(definition);
    if (field && !this.narrowed.has(field) && within(0, model.intervalOf(field))) {
      return { bounds: fromInterval(model.intervalOf(field)), signedZero: false, reached };
    }

    const read = readBy([primitive, ...specification.program.assumptions.map(({ node }) => node)]);
    const { players } = this.worlds.of(reachOf(read), [{ role: "first" }]);
    const [unit] = membersOf(players[0]!, primitive.level) as [Unit];
    const { real, bad, signedZero } = general.value(definition, unit);
    const exists = general.exists(unit);
    const isFinite = solve(terms.and(exists, bad), budget.share(EFFORT)) === "never";
    if (!isFinite && holds !== "all" && !(holds === "goal" && primitive === goal)) {
      this.showsFault = true;
      return undefined;
    }
    this.hidesFault ||= !isFinite;
    const given = terms.and(exists, terms.not(bad));
    const bounds = extent(terms, real, given, budget.share(EFFORT)) ?? real.range;
    return { bounds, signedZero, reached, unit: primitive === goal ? undefined : unit };
  }
}
