/** The prior over formulas: sums of a few weighted terms, usually with the goal first. */

import type { Random } from "../../../base/random.js";
import type { Tokens } from "../space.js";
import { MAX_TOKENS } from "./draft.js";
import type { Token } from "./vocabulary.js";

/** The probability of each construct, at a place where it is possible. */
const PROBABILITIES = {
  goalFirst: 0.8,
  sumOfUnused: 0.3,
  minus: 0.2,
  weight: 0.5,
  schedule: 0.1,
  product: 0.12,
  quotient: 0.3,
  bracket: 0.15,
  call: 0.5,
  constant: 0.05,
};

const [MAX_DEPTH, MAX_TERMS] = [2, 4];

class Sampler {
  readonly formula: Token[] = [];
  /** Signals are drawn without replacement, and reshuffled when none is left. */
  private unusedSignals: Token[];

  constructor(
    private readonly vocabulary: readonly Token[],
    private readonly random: Random,
  ) {
    const [goal, ...others] = this.withRole("signal");
    this.unusedSignals = this.flip("goalFirst") ? [goal!, ...random.shuffled(others)] : [];
    this.sum(random.whole(2, Math.min(1 + others.length, MAX_TERMS)), 0);
  }

  private flip(construct: keyof typeof PROBABILITIES): boolean {
    return this.random.fraction() < PROBABILITIES[construct];
  }

  private withRole(role: Token["role"]): Token[] {
    return this.vocabulary.filter((token) => token.role === role);
  }

  private write(role: Token["role"], text?: string): Token {
    const choices = this.withRole(role).filter((token) => token.text === (text ?? token.text));
    this.formula.push(this.random.pick(choices));
    return this.formula.at(-1)!;
  }

  private sum(terms: number, depth: number): void {
    for (let term = 0; term < terms; term++) {
      if (term > 0) this.write("operator", this.flip("minus") ? "-" : "+");
      if (term > 0 && this.flip("weight")) this.scaleBy("number");
      if (term > 0 && this.flip("schedule")) this.scaleBy("schedule");
      if (term > 0 && depth === 0 && this.unusedSignals.length > 1 && this.flip("sumOfUnused")) {
        return this.sumOfUnused();
      }
      this.factor(term > 0 ? depth : MAX_DEPTH);
      if (!this.flip("product")) continue;
      this.write("operator", this.flip("quotient") ? "/" : "*");
      this.factor(depth);
    }
  }

  /** Writes the signals that are still unused as one sum in brackets. */
  private sumOfUnused(): void {
    this.write("opening", "(");
    for (const [at, signal] of this.unusedSignals.splice(0, MAX_TERMS).entries()) {
      if (at > 0) this.write("operator", "+");
      this.formula.push(signal);
    }
    this.write("closing");
  }

  private scaleBy(role: "number" | "schedule"): void {
    const scales = this.withRole(role).filter(({ text }) => text !== "1");
    if (scales.length === 0) return;
    this.formula.push(this.random.pick(scales));
    this.write("operator", "*");
  }

  private factor(depth: number): void {
    if (depth < MAX_DEPTH && this.flip("bracket")) {
      const { text, pending } = this.write("opening", this.flip("call") ? undefined : "(");
      for (const role of pending) {
        this.sum(text === "(" ? this.random.whole(2, 3) : 1, depth + 1);
        this.write(role);
      }
    } else if (this.flip("constant")) {
      this.write("number");
    } else {
      if (this.unusedSignals.length === 0) {
        this.unusedSignals = this.random.shuffled(this.withRole("signal"));
      }
      this.formula.push(this.unusedSignals.shift()!);
    }
  }
}

export function sampleFormula(vocabulary: readonly Token[], random: Random): Tokens {
  for (;;) {
    const { formula } = new Sampler(vocabulary, random);
    if (formula.length <= MAX_TOKENS) return formula.map(({ text }) => text);
  }
}
