/** A recipe under checked: what the rules ask about, and what they have found so far. */

import type { Span } from "../base/source.js";
import type { Node } from "../compiler/graph.js";
import type { Specification } from "../compiler/lower/specification.js";
import type { Declared } from "../compiler/program.js";
import { BOOL } from "../compiler/types/type.js";
import type { Direction } from "../parser/syntax.js";
import { gapIn, pairOf, sumsOf, type Pair } from "./comparison.js";
import { Inquiry, type Answer } from "./inquiry.js";
import { modelOf, type Model, type Premises } from "./model/model.js";
import { directionOf } from "./model/signals.js";
import type { Settings } from "./model/world.js";
import { REALS, type Range } from "./numbers/range.js";
import type { Report } from "./rule.js";
import { enclose, extent } from "./solver/extremes.js";
import type { Witness } from "./witness/search.js";
import { nameOfSignal, showNumbers } from "./witness/telling.js";

export interface Goal extends Declared {
  readonly top: Settings;
  readonly bottom: Settings;
  /** Two episodes that differ in nothing else, the higher first. Their gap in `total` is the lift. */
  readonly pair: Pair;
  /** As in "a success" or "an episode with `score` = 1". */
  readonly names: readonly [top: string, bottom: string];
  readonly ends: readonly [top: string, bottom: string];
}

/** A question that could be neither proved nor shown. */
export interface Doubt {
  readonly rule: string;
  readonly span: Span;
  /** To follow "whether". */
  readonly question: string;
}

const [RANGE_EFFORT, HINT_EFFORT] = [150_000, 100];

export class Subject {
  readonly specification: Specification;
  readonly model: Model;
  readonly inquiry: Inquiry;
  readonly total: Node;
  readonly goal: Goal | undefined;
  /** The rules that have fired, allowed or not. */
  readonly raised = new Set<string>();
  readonly doubts: Doubt[] = [];
  private provedRange: Range | undefined;

  constructor(premises: Premises) {
    this.specification = premises.specification;
    this.model = modelOf(premises);
    this.inquiry = new Inquiry(this.model);
    this.total = this.specification.program.outputs.total.node;
    const { goal, terms } = this.specification;
    this.goal = goal && terms.size > 0 ? this.describe(goal) : undefined;
  }

  get isInvalid(): boolean {
    return ["not_finite", "goal_penalized", "goal_ignored"].some((rule) => this.raised.has(rule));
  }

  /** Holds every finite `total`. */
  get range(): Range {
    const { terms, general, anyWorld } = this.model;
    const { budget, skipsFaults } = this.inquiry;
    const prove = (): Range | undefined => {
      const total = general.real(this.total, anyWorld.players[0]!);
      const given = this.inquiry.given(general, [anyWorld]);
      if (skipsFaults) return total.range;
      return this.isInvalid
        ? enclose(total, given, budget)
        : extent(terms, total, given, budget.share(RANGE_EFFORT));
    };
    return (this.provedRange ??= prove() ?? REALS);
  }

  /** For hints: a power of ten that is at most a tenth of the least lift, as far as ranges show. */
  get sideWeight(): number {
    const { model, goal, total } = this;
    const lift = gapIn(model.general, goal!.pair, total);
    const least =
      enclose(lift, model.terms.one, this.inquiry.budget.share(HINT_EFFORT))?.low.value ?? 0;
    return least > 0 && least < 1 ? Number(`1e${Math.floor(Math.log10(least)) - 1}`) : 0.1;
  }

  /** The signals of `total` with a stated direction, besides the goal. */
  directed(direction: Direction): Node[] {
    const { program } = this.specification;
    const signals = this.model.signalsIn([this.total]);
    return signals.filter(
      (signal) => signal !== this.goal?.node && directionOf(program, signal) === direction,
    );
  }

  /** The report of a witness. An open question is noted for `undecided`. */
  conclude(answer: Answer, doubt: Doubt, report: (witness: Witness) => Report): Report[] {
    if (answer === "open") this.doubts.push(doubt);
    return typeof answer === "string" ? [] : [{ witness: answer.episodes, ...report(answer) }];
  }

  /** The term that does most to put the first episode ahead of the second (1), or behind it (-1). */
  blame(
    witness: Pick<Witness, "replays">,
    pair: Pair,
    sign: 1 | -1,
  ): Declared & { readonly sums: readonly [number, number] } {
    const { terms, program } = this.specification;
    const shares = [...program.outputs.terms].map(([name, { node }]) => ({
      ...terms.get(name)!,
      sums: sumsOf(witness, pair, node),
    }));
    const lead = ({ sums: [a, b] }: (typeof shares)[number]): number => sign * (a - b);
    return shares.reduce((most, share) => (lead(share) > lead(most) ? share : most));
  }

  /** How the recipe would write a named signal. */
  spell(signal: Node): string {
    const { source, namespace } = this.specification.program;
    const name = nameOfSignal(signal);
    if (signal.op === "primitive" || signal.span.source === source) return name;
    const used = [...namespace.uses].find(([, { tree }]) => tree.source === signal.span.source);
    return used ? `${used[0]}.${name}` : name;
  }

  private describe(goal: Declared): Goal {
    const { model } = this;
    const { node, title } = goal;
    const { low, high } = model.declaredRange(node);
    const [top, bottom] = [new Map([[node, high]]), new Map([[node, low]])];
    const ends =
      node.type === BOOL ? (["true", "false"] as const) : showNumbers(high.value, low.value);
    return {
      top,
      bottom,
      ends,
      pair: pairOf(...[top, bottom].map((settings) => model.world({ role: "first", settings }))),
      names:
        node.type === BOOL
          ? ["a success", "a failure"]
          : [`a success (${title} = ${ends[0]})`, `a failure (${title} = ${ends[1]})`],
      ...goal,
    };
  }
}
