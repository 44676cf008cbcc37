/** Random expressions that read texts, lists and logits, through the registry's built-ins. */

import type { ParameterKind, ResultKind } from "../../../src/builtins/host-function.js";
import { LEVELS, type Level } from "../../../src/parser/syntax.js";
import { RANDOM_ARGUMENTS } from "../builtin-arguments.js";
import type { Random } from "../random.js";
import type { Signal } from "./signals.js";
import { AGGREGATE_FUNCTIONS, SUMMARY_FUNCTIONS, TEXT_FUNCTIONS } from "./vocabulary.js";

const LITERALS = ['""', '"a"', '"7"', '"a b"'];
const FALLBACKS = { number: "0", bool: "false", text: '"a"', list: 'find_all("a", ".")' };

/** A number's expression, and whether the registry says that it is always an integer. */
interface Measure {
  readonly code: string;
  readonly whole: boolean;
}

export class TextExpressions {
  /**
   * How many more numbers or bools may be read from texts. A witness must satisfy all of them with
   * one text, so with many the checker spends its whole budget and proves nothing.
   */
  private readsLeft: number;

  /** @param numericLeaf Writes an exact number at a level, which reads no text. */
  constructor(
    private readonly random: Random,
    private readonly signals: readonly Signal[],
    private readonly numericLeaf: (level: Level) => string,
  ) {
    this.readsLeft = random.pick([1, 1, 2]);
  }

  hasText(level: Level): boolean {
    return this.signalsAt(level, "text", "text?").length > 0;
  }

  offersNumber(level: Level): boolean {
    return this.offersCondition(level) || this.signalsAt(level, "logits").length > 0;
  }

  offersCondition(level: Level): boolean {
    return this.readsLeft > 0 && this.hasText(level);
  }

  /** Needs `offersNumber`. The checker can bound the result only by the built-in's entry. */
  number(level: Level, exact: boolean): string {
    const { random } = this;
    const { code, whole } = this.measure(level);
    const value = exact && !whole ? `(floor(8 * ${code}) / 8)` : code;
    const capped = `min(${value}, ${random.pick(["1", "2", "4"])})`;
    // These are 0 for every integer, so they expose a false claim of `whole`.
    const betweenIntegers = [
      `(if ${code} > 0 and ${code} < 1 then 4 else 0)`,
      `max(4 * ${value} * (1 - ${value}), 0)`,
    ];
    return random.pick([value, capped, capped, capped, ...betweenIntegers]);
  }

  /** Needs `offersCondition`. */
  condition(level: Level): string {
    const { random } = this;
    this.readsLeft--;
    if (random.chance(0.5)) return this.call("bool", level, 1).code;
    if (random.chance(0.7)) {
      return `(${this.text(level, 1)} ${random.pick(["==", "!="])} ${this.otherText(level)})`;
    }
    const { name } = random.pick(
      AGGREGATE_FUNCTIONS.filter(({ takes, gives }) => takes !== "number" && gives === "element"),
    );
    return `${name}(${this.itemCondition(level)} for item in ${this.list(level, 0)})`;
  }

  text(level: Level, depth: number): string {
    const { random } = this;
    if (depth > 0 && random.chance(0.3)) return this.call("text", level, depth - 1).code;
    if (depth > 0 && random.chance(0.12)) {
      const branches = `${this.text(level, 0)} else ${this.otherText(level)}`;
      return `(if ${this.numericLeaf(level)} > 0.5 then ${branches})`;
    }
    if (depth > 0 && (level === "step" || level === "token") && random.chance(0.2)) {
      return `${random.pick(["previous", "next"])}(${this.text(level, 0)}, "")`;
    }
    if (depth > 0 && level === "episode" && this.hasText("step") && random.chance(0.4)) {
      const { name } = random.pick(AGGREGATE_FUNCTIONS.filter(({ takes }) => takes === "any"));
      return `${name}(${this.text("step", 0)} per episode)`;
    }
    const { name, type } = random.pick(this.signalsAt(level, "text", "text?"));
    return type === "text?" ? `default(${name}, ${random.pick(LITERALS)})` : name;
  }

  private measure(level: Level): Measure {
    const { random } = this;
    const logits = this.signalsAt(level, "logits");
    if (logits.length > 0 && (!this.offersCondition(level) || random.chance(0.3))) {
      const { name, whole = false } = random.pick(SUMMARY_FUNCTIONS);
      return { code: `${name}(${random.pick(logits).name})`, whole };
    }
    this.readsLeft--;
    return random.chance(0.2) ? this.listReduction(level) : this.call("number", level, 1);
  }

  private listReduction(level: Level): Measure {
    const { random } = this;
    const { name, takes } = random.pick(
      AGGREGATE_FUNCTIONS.filter(({ takes, gives }) => takes !== "bool" || gives === "number"),
    );
    const body =
      takes === "bool"
        ? this.itemCondition(level)
        : random.pick([
            "chars(item)",
            `0.5 * ${this.itemCondition(level)}`,
            `words(item) * ${this.numericLeaf(level)}`,
          ]);
    const where = random.chance(0.3) ? ` where ${this.itemCondition(level)}` : "";
    const code = `${name}(${body} for item in ${this.list(level, 0)}${where})`;
    return { code, whole: takes === "bool" };
  }

  private itemCondition(level: Level): string {
    return `(item ${this.random.pick(["==", "!="])} ${this.otherText(level)})`;
  }

  private call(gives: ResultKind, level: Level, depth: number): Measure {
    const { random } = this;
    const { name, parameters, result, whole } = random.pick(
      TEXT_FUNCTIONS.filter(({ result }) => result.kind === gives),
    );
    const args = parameters.map(({ kind }, at) =>
      kind === "text" && at > 0 ? this.otherText(level) : this.argument(kind, level, depth),
    );
    const code = `${name}(${args.join(", ")})`;
    return { code: result.optional ? `default(${code}, ${FALLBACKS[gives]})` : code, whole };
  }

  private argument(kind: ParameterKind, level: Level, depth: number): string {
    switch (kind) {
      case "text":
        return this.text(level, depth);
      case "list":
        return this.list(level, depth);
      case "number":
        return this.numericLeaf(level);
      case "bool":
        return `(${this.numericLeaf(level)} > 0.5)`;
      case "pattern":
      case "count":
        return JSON.stringify(RANDOM_ARGUMENTS[kind](this.random));
    }
  }

  private list(level: Level, depth: number): string {
    const lists = this.signalsAt(level, "list");
    if (lists.length > 0 && this.random.chance(0.7)) return this.random.pick(lists).name;
    return this.call("list", level, Math.max(depth - 1, 0)).code;
  }

  /** A literal, or a text at this level or a coarser one. */
  private otherText(level: Level): string {
    const { random } = this;
    const levels = LEVELS.slice(0, LEVELS.indexOf(level) + 1).filter((at) => this.hasText(at));
    return random.chance(0.6) ? random.pick(LITERALS) : this.text(random.pick(levels), 0);
  }

  private signalsAt(level: Level, ...types: Signal["type"][]): Signal[] {
    return this.signals.filter((signal) => signal.level === level && types.includes(signal.type));
  }
}
