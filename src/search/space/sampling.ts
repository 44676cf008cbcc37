/**
 * Well-formed formulas, drawn by chance: a few weighted terms, most often led by the goal. The
 * meta-optimizer is warmed up on them, and random search is nothing else.
 */

import type { Random } from "../../base/random.js";
import { MOST_WORDS } from "./draft.js";
import type { Word } from "./words.js";

/** How often each thing is written, where it could be. */
const CHANCES = {
  goalFirst: 0.8,
  bundle: 0.3,
  minus: 0.2,
  weight: 0.5,
  schedule: 0.1,
  product: 0.12,
  quotient: 0.3,
  bracket: 0.15,
  call: 0.5,
  constant: 0.05,
};

const [DEEPEST, MOST_TERMS] = [2, 4];

class Sampler {
  readonly formula: Word[] = [];
  /** Each signal comes up once before any comes twice. */
  private deck: Word[];

  constructor(
    private readonly words: readonly Word[],
    private readonly random: Random,
  ) {
    const [goal, ...others] = this.all("signal");
    this.deck = this.does("goalFirst") ? [goal!, ...random.shuffled(others)] : [];
    this.sum(random.whole(2, Math.min(1 + others.length, MOST_TERMS)), 0);
  }

  private does(thing: keyof typeof CHANCES): boolean {
    return this.random.fraction() < CHANCES[thing];
  }

  private all(role: Word["role"]): Word[] {
    return this.words.filter((word) => word.role === role);
  }

  private write(role: Word["role"], text?: string): Word {
    const choices = this.all(role).filter((word) => word.text === (text ?? word.text));
    this.formula.push(this.random.pick(choices));
    return this.formula.at(-1)!;
  }

  private sum(terms: number, depth: number): void {
    for (let term = 0; term < terms; term++) {
      if (term > 0) this.write("operator", this.does("minus") ? "-" : "+");
      if (term > 0 && this.does("weight")) this.scaleBy("number");
      if (term > 0 && this.does("schedule")) this.scaleBy("schedule");
      if (term > 0 && depth === 0 && this.deck.length > 1 && this.does("bundle")) {
        return this.bundle();
      }
      this.factor(term > 0 ? depth : DEEPEST);
      if (!this.does("product")) continue;
      this.write("operator", this.does("quotient") ? "/" : "*");
      this.factor(depth);
    }
  }

  /** The signals that have not come up yet, under one weight. */
  private bundle(): void {
    this.write("opening", "(");
    for (const [at, signal] of this.deck.splice(0, MOST_TERMS).entries()) {
      if (at > 0) this.write("operator", "+");
      this.formula.push(signal);
    }
    this.write("closing");
  }

  private scaleBy(role: "number" | "schedule"): void {
    const scales = this.all(role).filter(({ text }) => text !== "1");
    if (scales.length === 0) return;
    this.formula.push(this.random.pick(scales));
    this.write("operator", "*");
  }

  private factor(depth: number): void {
    if (depth < DEEPEST && this.does("bracket")) {
      const { text, debts } = this.write("opening", this.does("call") ? undefined : "(");
      for (const debt of debts) {
        this.sum(text === "(" ? this.random.whole(2, 3) : 1, depth + 1);
        this.write(debt);
      }
    } else if (this.does("constant")) {
      this.write("number");
    } else {
      if (this.deck.length === 0) this.deck = this.random.shuffled(this.all("signal"));
      this.formula.push(this.deck.shift()!);
    }
  }
}

export function sampleFormulas(words: readonly Word[], count: number, random: Random): Word[][] {
  const formulas: Word[][] = [];
  while (formulas.length < count) {
    const { formula } = new Sampler(words, random);
    if (formula.length <= MOST_WORDS) formulas.push(formula);
  }
  return formulas;
}
