/** From a node of the graph, at one unit of a world, to terms. */

import type { Node, NodeOf } from "../../compiler/graph.js";
import { BOOL, isNumeric } from "../../compiler/types/type.js";
import type { Level } from "../../parser/syntax.js";
import { evaluateFixed, type ParamValues } from "../../runtime/scoring/params.js";
import {
  FALSE,
  hull,
  magnitude,
  NOT_NEGATIVE,
  REALS,
  subtract,
  UNIT,
  type Range,
} from "../numbers/range.js";
import { solve } from "../solver/solve.js";
import type { Term } from "../terms/term.js";
import type { Terms } from "../terms/terms.js";
import { Sums, type Surroundings } from "./crowd.js";
import { Values, type Fresh, type Value } from "./floats.js";
import { REDUCTION_KINDS, Reductions, type Series } from "./reductions.js";
import { Scans } from "./scans.js";
import { membersOf, unitAt, type Unit } from "./world.js";

const EFFORT = 2_000;

/** What is the same for proofs and for the search for witnesses. */
export interface Basis {
  readonly params: ParamValues;
  isSignal(node: Node): boolean;
  /** A signal that it cannot exceed. */
  ceilingOf(signal: Node): Node | undefined;
  /** Whether a zero of it may be -0. That of an input is taken not to be. */
  hasSignedZero(signal: Node): boolean;
  signal(node: Node, unit: Unit): { readonly real: Term; readonly missing: Term };
  /** Assumptions about one element of a level that say nothing of the others. */
  localAssumptions(level: Level): readonly Node[];
}

export class Translator {
  readonly terms: Terms;
  readonly reductions: Reductions;
  readonly scans: Scans;
  private readonly values: Values;
  private readonly results = new Map<number, Value>();
  private readonly sums = new Map<Unit, Sums>();

  constructor(
    private readonly around: Surroundings,
    readonly basis: Basis,
  ) {
    this.terms = around.terms;
    this.values = new Values(around.terms);
    this.reductions = new Reductions(around.terms, (unit) => this.sumsOf(unit));
    this.scans = new Scans(around, (unit) => this.sumsOf(unit), this.reductions);
  }

  /** At `unit`, or at the unit around it that has the node's level. */
  value(node: Node, inside: Unit): Value {
    const unit = unitAt(inside, node.level);
    const key = (unit.id << 16) | node.id;
    let result = this.results.get(key);
    if (!result) this.results.set(key, (result = this.translate(node, unit)));
    return result;
  }

  real(node: Node, unit: Unit): Term {
    return this.value(node, unit).real;
  }

  series(value: Node, where: Node | undefined): Series {
    return {
      level: value.level,
      value: (member) => this.real(value, member),
      where: (member) => (where ? this.real(where, member) : this.terms.one),
    };
  }

  /** The condition that a batch has an element for which this unit stands. */
  exists(unit: Unit | undefined): Term {
    const { terms } = this;
    if (!unit) return terms.one;
    if (!unit.crowd) return this.exists(unit.parent);
    const { index, count } = this.sumsOf(unit);
    return terms.and(this.exists(unit.parent), terms.less(index, count));
  }

  private sumsOf(unit: Unit): Sums {
    if (!this.sums.has(unit)) {
      // An assumption may read the index, which needs the crowd without its facts.
      this.sums.set(unit, new Sums(this.around, unit, this.terms.one));
      const facts = this.basis.localAssumptions(unit.level).map((node) => this.real(node, unit));
      if (facts.length > 0) {
        this.sums.set(unit, new Sums(this.around, unit, this.terms.and(...facts)));
      }
    }
    return this.sums.get(unit)!;
  }

  private translate(node: Node, unit: Unit): Value {
    const { terms, values, basis } = this;
    const operand = (place: number): Value =>
      this.value(node.operands[place] ?? node.operands[0]!, unit);
    if (basis.isSignal(node)) return this.signal(node, unit);
    switch (node.op) {
      case "constant":
        return values.finite(terms.number(Number(node.value)));
      case "primitive":
      case "repeat":
        return operand(0);
      case "arithmetic":
        return values.arithmetic(node.name, operand(0), operand(1), this.freshFor(node, unit));
      case "select": {
        const { real } = operand(0);
        if (real.op === "constant") return operand(real === terms.one ? 1 : 2);
        return values.select(real, operand(1), operand(2));
      }
      case "present":
        return values.finite(terms.not(operand(0).bad));
      case "default":
        return values.select(operand(0).bad, operand(1), values.finite(operand(0).real));
      case "tokens":
      case "size":
        return values.finite(this.size(node.op === "size" ? node.of : "token", unit));
      case "index":
        return values.finite(this.index(node.within, unit));
      case "reduce":
        return this.reduce(node, unit, unit);
      case "partition":
        return this.partition(node, unit);
      case "previous":
      case "next":
      case "running_sum":
      case "discounted":
        return this.scan(node, unit);
      // These are signals, unless they are params or functions of literal texts.
      case "param":
      case "trainStep":
      case "input":
      case "summary":
      case "absent":
      case "grade":
      case "call":
      case "sameText":
      case "key":
      case "overList":
      case "item":
      case "logits":
        return this.fixed(node);
    }
  }

  /** A param, or a function of literal texts. */
  private fixed(node: Node): Value {
    const { terms, values } = this;
    const value = evaluateFixed([node], this.basis.params).get(node)![0] as number;
    return Number.isFinite(value)
      ? values.finite(terms.number(value))
      : values.missingWhere(terms.one, terms.zero);
  }

  private signal(node: Node, unit: Unit): Value {
    const { terms, values } = this;
    const { real: free, missing } = this.basis.signal(node, unit);
    const ceiling = this.basis.ceilingOf(node);
    const real = ceiling ? terms.min(free, this.real(ceiling, unit)) : free;
    if (node.op === "primitive") return values.finite(real, this.basis.hasSignedZero(node));
    if (node.op !== "overList" || !isNumeric(node.value)) return values.missingWhere(missing, real);
    const trouble = terms.and(this.real(node.where, unit), this.value(node.value, unit).bad);
    if (solve(trouble, this.around.budget.share(EFFORT)) === "never") return values.finite(real);
    const fresh = this.freshFor(node, unit);
    return values.arbitraryWhere(fresh("trouble", "condition"), real, fresh);
  }

  private freshFor(node: Node, { id, scope }: Unit): Fresh {
    return (name, kind) => {
      const traits = kind === "condition" ? { range: UNIT, whole: true } : { range: REALS };
      return this.terms.unknown(`${name} of ${node.id} at ${id}`, () => ({ scope, ...traits }));
    };
  }

  size(level: Level, unit: Unit): Term {
    return this.reductions.count(unit, { level, where: () => this.terms.one });
  }

  private index(within: Level, unit: Unit): Term {
    const { terms } = this;
    const { parent, role, scope } = unit;
    if (parent!.level !== within) {
      return terms.unknown(`index of ${role}`, () => ({ range: NOT_NEGATIVE, whole: true, scope }));
    }
    const earlier = parent!.parts.slice(0, parent!.parts.indexOf(unit));
    return terms.sum([...earlier.map(({ crowd }) => crowd!.count), this.sumsOf(unit).index]);
  }

  /** Whether a kept element of `x` inside `unit` is not finite. */
  private troubleIn(unit: Unit, x: Node, where: Node | undefined): Term {
    const { terms } = this;
    if (membersOf(unit, x.level).every((member) => this.value(x, member).bad === terms.zero)) {
      return terms.zero;
    }
    const { level, where: isKept } = this.series(x, where);
    const value = (member: Unit): Term => this.value(x, member).bad;
    return this.reductions.reduce("any", unit, { level, value, where: isKept });
  }

  private reduce(node: NodeOf<"reduce" | "partition">, over: Unit, unit: Unit): Value {
    const [x, where] = node.operands as [Node, Node];
    const reducer = node.reducer as NodeOf<"reduce">["reducer"];
    const real = this.reductions.reduce(reducer, over, this.series(x, where));
    const [trouble, fresh] = [this.troubleIn(over, x, where), this.freshFor(node, unit)];
    const passesOn = reducer === "sum" || reducer === "mean";
    return this.values[passesOn ? "faultyWhere" : "arbitraryWhere"](trouble, real, fresh);
  }

  private scan(
    node: NodeOf<"previous" | "next" | "running_sum" | "discounted">,
    unit: Unit,
  ): Value {
    const { terms, values } = this;
    const [x, other] = node.operands as [Node, Node?];
    const second = other ? this.value(other, unit) : values.finite(terms.one);
    const real = this.scans.scan(node.op, unit, (member) => this.real(x, member), second.real);
    const trouble = terms.or(second.bad, this.troubleIn(unitAt(unit, "episode"), x, undefined));
    const result = values.arbitraryWhere(trouble, real, this.freshFor(node, unit));
    return { ...result, signedZero: true };
  }

  /** Which elements share a part is not followed. In the search for witnesses, all do. */
  private partition(node: NodeOf<"partition">, unit: Unit): Value {
    const { terms, reductions } = this;
    const over = unitAt(unit, node.per);
    if (this.around.alike && node.reducer !== "rank") return this.reduce(node, over, unit);

    const [x, where, key] = node.operands as [Node, Node, Node];
    const series = this.series(x, where);
    const keys = reductions.signatureOf(over, {
      ...series,
      value: (member) => this.real(key, member),
    });
    // Two episodes with the same key at a step are in the same part there.
    const own = [
      this.real(key, unit).id,
      series.where(unit) === terms.one,
      node.reducer === "rank" && `${series.value(unit).id} ${series.where(unit).id}`,
    ];
    const name = `${node.id} ${reductions.signatureOf(over, series)} ${keys} ${own.join()} ${unit.scope}`;
    const unknown = (kind: string, range: Range, whole = false): Term =>
      terms.unknown(`${kind} ${name}`, () => ({ range, whole, scope: unit.scope }));

    const count = reductions.count(over, series);
    const hasOwn = series.where(unit) === terms.one;
    const values = reductions.hullOf(over, series);
    const someOf = (most: Term): Term =>
      terms.multiply(terms.max(most, terms.zero), unknown("share", UNIT));
    const size = (): Term =>
      hasOwn ? terms.add(terms.one, someOf(terms.subtract(count, terms.one))) : someOf(count);
    const resultOf = (): Term => {
      switch (REDUCTION_KINDS[node.reducer]) {
        case "rank":
          return someOf(terms.subtract(count, series.where(unit)));
        case "sum":
          return terms.multiply(size(), unknown("mean", values));
        case "spread":
          return unknown("result", magnitude(subtract(values, values)));
        case "logical":
          return unknown("result", UNIT, true);
        case "mean":
        case "order":
          return unknown("result", hasOwn ? values : hull(values, FALSE), node.type === BOOL);
      }
    };
    const real = resultOf();
    const trouble = terms.or(this.value(x, unit).bad, this.troubleIn(over, x, where));
    return this.values.arbitraryWhere(trouble, real, this.freshFor(node, unit));
  }
}
