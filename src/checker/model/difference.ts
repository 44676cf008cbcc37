/**
 * What a node gains from one episode to its twin, worked out from what its operands gain.
 *
 * Subtracting the two values is exact, but leaves `tanh(x + 1) - tanh(x)`, whose sign no range
 * shows. By the mean value theorem it is the gain of the operand, times a slope that is positive.
 */

import type { Node, NodeOf } from "../../compiler/graph.js";
import { isPositive, NOT_NEGATIVE, UNIT, type Range } from "../numbers/range.js";
import type { Term } from "../terms/term.js";
import type { Terms } from "../terms/terms.js";
import { REDUCTION_KINDS } from "./reductions.js";
import type { Translator } from "./translator.js";
import { membersOf, unitAt, type Unit } from "./world.js";

export class Difference {
  private readonly terms: Terms;
  private readonly twins = new Map<Unit, Unit>();
  private readonly results = new Map<number, Term>();

  /** Gains are those of `episode` over `twin`. The two may be in one group, or in two worlds. */
  constructor(
    private readonly view: Translator,
    episode: Unit,
    twin: Unit,
  ) {
    this.terms = view.terms;
    const [batch, other] = [unitAt(episode, "batch"), unitAt(twin, "batch")];
    this.pair(batch, other);
    this.pair(episode, twin);
  }

  /** For a step or token value, the gain of its sum. */
  over(node: Node, episode: Unit): Term {
    if (node.level === "episode") return this.of(node, episode);
    const value = (member: Unit): Term => this.of(node, member);
    return this.view.reductions.sum(episode, {
      level: node.level,
      value,
      where: () => this.terms.one,
    });
  }

  private pair(unit: Unit, twin: Unit): void {
    this.twins.set(unit, twin);
    if (unit.parts.length !== twin.parts.length) return;
    unit.parts.forEach((part, place) => this.pair(part, twin.parts[place]!));
  }

  private of(node: Node, inside: Unit): Term {
    const unit = unitAt(inside, node.level);
    const key = (unit.id << 16) | node.id;
    if (!this.results.has(key)) {
      const plain = this.terms.subtract(...this.both(node, unit));
      const derived = plain.op === "constant" ? undefined : this.derive(node, unit);
      this.results.set(key, derived ? this.terms.know(derived, plain.range) : plain);
    }
    return this.results.get(key)!;
  }

  private both(node: Node, unit: Unit): [Term, Term] {
    return [this.view.real(node, unit), this.view.real(node, this.twins.get(unit)!)];
  }

  private unknown(name: string, node: Node, unit: Unit, range: Range): Term {
    const place = `${node.id} from ${this.twins.get(unit)!.id} to ${unit.id}`;
    return this.terms.unknown(`${name} of ${place}`, () => ({ range, scope: unit.scope }));
  }

  /** Nothing where there is no better form than the plain one. */
  private derive(node: Node, unit: Unit): Term | undefined {
    const { terms, view } = this;
    if (view.basis.isSignal(node)) {
      return unit.settings.get(node) === "raised"
        ? this.unknown("rise", node, unit, NOT_NEGATIVE)
        : undefined;
    }
    const [first, second, third] = node.operands as [Node, Node, Node];
    switch (node.op) {
      case "primitive":
      case "repeat":
        return this.of(first, unit);
      case "arithmetic":
        return this.arithmetic(node, unit);
      case "select":
        return this.choice(unit, [this.both(first, unit)[0], this.of(first, unit)], second, third);
      case "default": {
        const [missing, other] = [unit, this.twins.get(unit)!].map(
          (site) => view.value(first, site).bad,
        );
        return missing === other
          ? this.choice(unit, [missing!, terms.zero], second, first)
          : undefined;
      }
      case "reduce":
        return this.reduce(node, unit);
      case "partition":
        return this.rank(node, unit);
      case "previous":
      case "next":
      case "running_sum":
      case "discounted":
        return this.scan(node, unit);
      case "constant":
      case "param":
      case "trainStep":
      case "input":
      case "summary":
      case "tokens":
      case "index":
      case "size":
      case "absent":
      case "grade":
      case "present":
      case "call":
      case "sameText":
      case "key":
      case "overList":
      case "item":
      case "logits":
        return undefined;
    }
  }

  private choice(unit: Unit, [condition, gain]: [Term, Term], then: Node, otherwise: Node): Term {
    const { terms } = this;
    const jump = terms.subtract(this.both(then, unit)[1], this.both(otherwise, unit)[1]);
    const within = terms.select(condition, this.of(then, unit), this.of(otherwise, unit));
    return terms.add(within, terms.multiply(gain, jump));
  }

  private arithmetic(node: NodeOf<"arithmetic">, unit: Unit): Term | undefined {
    const { terms } = this;
    const [left, right = left] = node.operands as [Node, Node?];
    const [[a, oldA], [b, oldB]] = [this.both(left, unit), this.both(right, unit)];
    const [gainA, gainB] = [this.of(left, unit), this.of(right, unit)];
    const share = (): Term => this.unknown("share", node, unit, UNIT);
    const inside = (): Term => terms.between(a, oldA, share());
    const times = (slope: Term): Term => terms.multiply(slope, gainA);
    /** A step function goes the way of its operand, by any amount. */
    const step = (gain: Term): Term =>
      terms.multiply(this.unknown("jump", node, unit, NOT_NEGATIVE), gain);
    const where = (condition: Term, gain: Term): Term =>
      terms.select(condition, gain, terms.subtract(...this.both(node, unit)));
    const isSound = (operand: Node): Term =>
      terms.not(
        terms.or(
          ...[unit, this.twins.get(unit)!].map((site) => this.view.value(operand, site).bad),
        ),
      );
    const sound = (gain: Term, ...conditions: Term[]): Term =>
      where(terms.and(isSound(left), isSound(right), ...conditions), gain);

    switch (node.name) {
      case "number":
        return gainA;
      case "negate":
      case "not":
        return terms.negate(gainA);
      case "add":
      case "subtract":
        return terms[node.name](gainA, gainB);
      case "multiply":
      case "and":
        return terms.add(times(b), terms.multiply(oldA, gainB));
      case "or":
        return terms.add(times(terms.not(b)), terms.multiply(terms.not(oldA), gainB));
      case "divide": {
        const gain = terms.divide(
          terms.subtract(gainA, terms.multiply(terms.divide(oldA, oldB), gainB)),
          b,
        );
        return gainB === terms.zero
          ? sound(gain)
          : sound(gain, terms.not(terms.isZero(b)), terms.not(terms.isZero(oldB)));
      }
      case "min":
      case "max":
        return sound(terms.between(gainA, gainB, share()));
      case "abs":
        return sound(times(terms.between(terms.number(-1), terms.one, share())));
      case "less":
      case "atMost":
        return sound(step(terms.subtract(gainB, gainA)));
      case "floor":
      case "ceil":
        return step(gainA);
      case "exp":
        return sound(times(terms.apply("exp", inside())));
      case "tanh":
        return sound(times(terms.not(terms.power(terms.apply("tanh", inside()), terms.number(2)))));
      case "sin":
        return times(terms.apply("cos", inside()));
      case "cos":
        return times(terms.negate(terms.apply("sin", inside())));
      case "log":
        return where(terms.isPositive(terms.min(a, oldA)), terms.divide(gainA, inside()));
      case "sqrt":
        return where(
          terms.atMost(terms.zero, terms.min(a, oldA)),
          terms.divide(gainA, terms.add(...this.both(node, unit))),
        );
      case "power": {
        if (gainB === terms.zero && b.op === "constant" && b.whole && b.range.low.sign > 0) {
          return sound(
            times(terms.multiply(b, terms.power(inside(), terms.subtract(b, terms.one)))),
          );
        }
        if (gainA === terms.zero && isPositive(a.range)) {
          const slope = terms.multiply(
            terms.apply("log", a),
            terms.power(a, terms.between(b, oldB, share())),
          );
          return sound(terms.multiply(slope, gainB));
        }
        const isSteady = terms.or(
          terms.isPositive(terms.min(a, oldA)),
          terms.and(terms.isPositive(b), terms.atMost(terms.zero, terms.min(a, oldA))),
        );
        return gainB === terms.zero ? sound(step(times(b)), isSteady) : undefined;
      }
      case "equal":
      case "unequal":
        return undefined;
    }
  }

  /** Whether each member inside `unit` has a twin, and both are finite. */
  private isPaired(unit: Unit, x: Node): boolean {
    const [own, others] = [unit, this.twins.get(unit)!].map((side) => membersOf(side, x.level)) as [
      Unit[],
      Unit[],
    ];
    const isFinite = (member: Unit): boolean => this.view.value(x, member).bad === this.terms.zero;
    return own.length === others.length && [...own, ...others].every(isFinite);
  }

  private keepsTheSame(unit: Unit, where: Node, x: Node): boolean {
    return membersOf(unit, x.level).every((member) => this.of(where, member) === this.terms.zero);
  }

  private reduce(node: NodeOf<"reduce">, unit: Unit): Term | undefined {
    const { terms, view } = this;
    const [x, where] = node.operands as [Node, Node];
    if (!this.isPaired(unit, x)) return undefined;
    const kind = REDUCTION_KINDS[node.reducer];
    const gains = { ...view.series(x, where), value: (member: Unit) => this.of(x, member) };
    if (!this.keepsTheSame(unit, where, x)) {
      const value = (member: Unit): Term =>
        terms.add(
          terms.multiply(gains.where(member), gains.value(member)),
          terms.multiply(this.of(where, member), this.both(x, member)[1]),
        );
      return kind === "sum"
        ? view.reductions.sum(unit, { ...gains, value, where: () => terms.one })
        : undefined;
    }
    switch (kind) {
      case "sum":
      case "mean":
        return view.reductions.reduce(node.reducer, unit, gains);
      case "order":
      case "logical":
        return view.reductions.pick(`gain of ${node.id} at ${unit.id}`, unit, gains);
      case "spread":
      case "rank":
        return undefined;
    }
  }

  /** An episode's rank goes the way of its own value, where its peers' values stay. */
  private rank(node: NodeOf<"partition">, unit: Unit): Term | undefined {
    const [x, where, key] = node.operands as [Node, Node, Node];
    const over = unitAt(unit, node.per);
    if (
      node.reducer !== "rank" ||
      node.level !== "episode" ||
      unit.crowd ||
      !this.isPaired(over, x)
    ) {
      return undefined;
    }
    const peers = membersOf(over, x.level).filter((member) => member !== unit);
    const isHeld =
      [where, key].every((held) => this.keepsTheSame(over, held, x)) &&
      peers.every((peer) => this.of(x, peer) === this.terms.zero);
    return isHeld
      ? this.terms.multiply(this.unknown("jump", node, unit, NOT_NEGATIVE), this.of(x, unit))
      : undefined;
  }

  private scan(
    node: NodeOf<"previous" | "next" | "running_sum" | "discounted">,
    unit: Unit,
  ): Term | undefined {
    const { terms, view } = this;
    const [x, other] = node.operands as [Node, Node?];
    const episode = unitAt(unit, "episode");
    if (!this.isPaired(episode, x) || (other && !this.isPaired(episode, other))) return undefined;
    if (node.op === "discounted" && this.of(other!, unit) !== terms.zero) return undefined;
    const second = !other
      ? terms.one
      : node.op === "discounted"
        ? view.real(other, unit)
        : this.of(other, unit);
    return view.scans.scan(node.op, unit, (member) => this.of(x, member), second);
  }
}
