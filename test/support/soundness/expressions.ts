/**
 * Small random expressions over some signals.
 *
 * The checker speaks of real numbers and the scorer of doubles. At a jump or a pole, one rounding
 * makes the two differ by any amount. So whatever is compared, floored, ranked or put near a pole
 * is written `exact`: from operations that do not round on binary fractions of a few bits.
 */

import { LEVELS, type Level } from "../../../src/parser/syntax.js";
import type { Random } from "../random.js";
import type { Signal } from "./signals.js";

type Form = () => string;

const FRACTIONS = ["0.25", "0.5", "0.5", "0.75", "1", "1", "2"];
const DECIMALS = ["0.1", "0.3", "0.9"];
const COUNTS: Readonly<Record<Level, readonly string[]>> = {
  batch: ["train.step"],
  group: ["group.size"],
  episode: ["episode.tokens"],
  step: ["step.index"],
  token: ["token.index"],
};
const SCHEDULES = ["ramp(2, 8)", "ramp(4, 4)", "trapezoid(0, 4, 8, 16)", "cosine_decay(1, 6)"];

export class Expressions {
  /** @param levels Those that expressions may visit, from coarse to fine. Each has a signal. */
  constructor(
    private readonly random: Random,
    private readonly signals: readonly Signal[],
    private readonly levels: readonly Level[],
  ) {}

  /** A number at exactly this level. */
  number(level: Level, depth: number, exact = false): string {
    if (depth <= 0) return this.leaf(level, exact);
    const families = [
      this.exactForms(level, depth - 1, exact),
      ...(exact ? [] : [this.roundingForms(level, depth - 1)]),
      this.gatherings(level, depth - 1, exact),
      this.scans(level, depth - 1, exact),
    ];
    return this.random.pick(this.random.pick(families.filter(({ length }) => length > 0)))();
  }

  /** A bool at exactly this level. */
  condition(level: Level, depth: number): string {
    const { random } = this;
    const own = this.signals.filter((signal) => signal.level === level && signal.type !== "number");
    if (own.length > 0 && random.chance(0.5)) {
      const { name, type } = random.pick(own);
      return `(${random.pick(["", "not "])}${type === "bool" ? name : `present(${name})`})`;
    }
    if (depth > 0 && random.chance(0.2)) {
      const other = this.condition(this.atMost(level), 0);
      return `(${this.condition(level, 0)} ${random.pick(["and", "or"])} ${other})`;
    }
    const finer = this.finerThan(level);
    if (depth > 0 && finer.length > 0 && random.chance(0.3)) {
      const inner = this.condition(random.pick(finer), 0);
      return `${random.pick(["any", "all", "first", "last"])}(${inner} per ${level})`;
    }
    const operator = random.pick(["<", "<=", ">", ">=", ">", "==", "!="]);
    const limit = random.chance(0.3)
      ? this.leaf(this.atMost(level), true)
      : random.pick(["0", "0", ...FRACTIONS]);
    return `(${this.number(level, random.whole(0, Math.min(depth, 1)), true)} ${operator} ${limit})`;
  }

  private leaf(level: Level, exact: boolean): string {
    const { random } = this;
    if (level === "batch" && !exact && random.chance(0.7)) return random.pick(SCHEDULES);
    const own = this.signals.filter((found) => found.level === level && !(exact && found.rounds));
    if (own.length === 0 || random.chance(level === "step" ? 0.15 : 0.08)) {
      const sizes = [
        ...(level === "episode" && this.levels.includes("step") ? ["episode.steps"] : []),
        ...(level === "step" && this.levels.includes("token") ? ["step.tokens"] : []),
      ];
      return random.pick([...COUNTS[level], ...sizes, ...sizes]);
    }
    const { name, type } = random.pick(own);
    if (type === "number?") return `default(${name}, ${random.pick(["0", "-1", "0.5"])})`;
    return type === "bool" ? `(1 * ${name})` : name;
  }

  /** A constant, or a number at this level or a coarser one. */
  private operand(level: Level, depth: number, exact: boolean): string {
    const { random } = this;
    if (random.chance(0.35)) return random.pick(exact ? FRACTIONS : [...FRACTIONS, ...DECIMALS]);
    return this.number(this.atMost(level), random.whole(0, depth), exact);
  }

  private exactForms(level: Level, depth: number, exact: boolean): Form[] {
    const { random } = this;
    const here = () => this.number(level, depth, exact);
    const pair = (between: string) => {
      const sides = [here(), this.operand(level, depth, exact)];
      return (random.chance(0.5) ? sides : sides.reverse()).join(between);
    };
    return [
      ...[" + ", " - ", " - ", " * ", " * "].map((operator) => () => `(${pair(operator)})`),
      () => `${random.pick(["min", "max"])}(${pair(", ")})`,
      () => `abs(${pair(" - ")})`,
      () => `clip(${here()}, ${random.pick(["0, 1", "-1, 1", "0.25, 0.75"])})`,
      () => `(if ${this.condition(this.atMost(level), depth)} then ${pair(" else ")})`,
      () => `(if ${this.condition(level, depth)} then ${pair(" else ")})`,
      () => `${random.pick(["floor", "ceil"])}(2 * ${this.number(level, depth, true)})`,
    ];
  }

  private roundingForms(level: Level, depth: number): Form[] {
    const { random } = this;
    const here = () => this.number(level, depth);
    const exact = () => this.number(level, Math.min(depth, 1), true);
    const other = () => this.operand(level, 0, false);
    const fraction = () => random.pick(FRACTIONS);
    const nearPole = (value: string): string =>
      random.pick([
        `(${other()} / (${value} + ${fraction()}))`,
        `(${other()} / max(${value}, ${fraction()}))`,
        `(if ${value} ${random.pick(["> 0", "!= 0", ">= 0.5"])} then ${other()} / ${value} else 0)`,
        `min(${other()} / ${value}, 1)`,
        `log(${value} + ${fraction()})`,
        `sqrt(${value})`,
        `(${value} ** ${random.pick(["0.5", "1.5", "-1", "3", "0"])})`,
      ]);
    return [
      () => nearPole(exact()),
      () => nearPole(exact()),
      () => `(${here()} / (abs(${other()}) + ${fraction()}))`,
      () => `${random.pick(["log", "sqrt"])}(abs(${here()}) + ${fraction()})`,
      () => `exp(${random.pick(["min", "-max"])}(${here()}, ${fraction()}))`,
      () => `${random.pick(["tanh", "tanh", "sigmoid", "sin", "cos"])}(${here()})`,
      () => random.pick([`(${here()} ** 2)`, `(0.5 ** abs(${here()}))`]),
    ];
  }

  /** Reductions to this level, and those that compare an element with others. */
  private gatherings(level: Level, depth: number, exact: boolean): Form[] {
    const { random } = this;
    const reducers = ["sum", "sum", "min", "max", "first", "last", "median"];
    if (!exact) reducers.push("mean", "mean", "mean", "std");
    const where = (fine: Level) =>
      random.chance(0.25) ? ` where ${this.condition(this.atMost(fine), 0)}` : "";
    const reduce = (fine: Level, per: Level, by = "") =>
      random.chance(0.1)
        ? `count(${this.condition(fine, 0)} per ${per}${by})`
        : `${random.pick(reducers)}(${this.number(fine, depth, exact)} per ${per}${where(fine)}${by})`;

    const forms: Form[] = this.finerThan(level).map((fine) => () => reduce(fine, level));
    // These cost the checker most, and it often leaves them undecided, which claims nothing.
    if (level !== "episode" && random.chance(0.7)) return forms;
    const around = this.levels.filter((per) => LEVELS.indexOf(per) < LEVELS.indexOf(level));
    for (const per of around.filter((per) => this.finerThan(per).includes(level))) {
      const compared = () => this.number(level, Math.min(depth, 1), true);
      const estimators = { batch: ["whiten"], group: ["grpo", "dr_grpo", "rloo"] }[per as string];
      forms.push(
        random.pick([
          () => `(${this.number(level, 0, exact)} - ${reduce(level, per)})`,
          () => reduce(level, per, ` by ${this.condition(level, 0)}`),
          () => `rank(${compared()} per ${per}${where(level)})`,
          ...(estimators && !exact ? [() => `${random.pick(estimators)}(${compared()})`] : []),
        ]),
      );
    }
    return forms;
  }

  private scans(level: Level, depth: number, exact: boolean): Form[] {
    if (level !== "step" && level !== "token") return [];
    const { random } = this;
    const here = () => this.number(level, depth, exact);
    const neighbour = (value: string) =>
      `${random.pick(["previous", "next"])}(${value}, ${random.pick(["0", "0", "1", value])})`;
    const change = (value: string) => `(${value} - ${neighbour(value)})`;
    return [
      () => neighbour(here()),
      () => change(here()),
      () => `running_sum(${here()})`,
      () => `each_${level}(${this.operand("episode", depth, exact)})`,
      () => `discounted(${here()}, ${exact ? "1" : random.pick(["0", "0.5", "0.9", "-0.5"])})`,
    ];
  }

  private atMost(level: Level): Level {
    const allowed = this.levels.slice(0, this.levels.indexOf(level) + 1);
    return this.random.chance(0.5) ? level : this.random.pick(allowed);
  }

  /** Those that a reduction to this level may read. A schedule alone brings in no other groups. */
  private finerThan(level: Level): Level[] {
    if (level === "batch" && !this.levels.includes("group")) return [];
    return this.levels.slice(this.levels.indexOf(level) + 1);
  }
}
