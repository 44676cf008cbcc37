/**
 * A formula in the making, and the mask of what may come next. The parser's grammar decides. On top
 * of it, a call gets as many arguments as it takes, a signal is never called, no sign follows
 * another, and the formula ends in time.
 */

import { Prefix } from "../../parser/prefix.js";
import type { Debt, Word } from "./words.js";

export const MOST_WORDS = 32;

const isDebt = (role: Word["role"]): role is Debt =>
  role === "closing" || role === "comma" || role === "bounds";

const needsValue = ({ role }: Word): boolean =>
  role === "operator" || role === "opening" || role === "comma";

export const isSign = (word: Word | undefined): boolean => word?.text === "+" || word?.text === "-";

export class Draft {
  static readonly EMPTY = new Draft([], [], Prefix.of("expression"));

  private constructor(
    readonly words: readonly Word[],
    /** Those of its open brackets, the most urgent first. */
    readonly debts: readonly Debt[],
    private readonly prefix: Prefix,
  ) {}

  get canEnd(): boolean {
    return this.prefix.isWhole;
  }

  /** Nothing where the word may not come next. */
  with(word: Word): Draft | undefined {
    const last = this.words.at(-1);
    const followsValue = last !== undefined && !needsValue(last);
    const pays = isDebt(word.role);
    if (pays && !(followsValue && word.role === this.debts[0])) return undefined;
    if (word.role === "opening" && followsValue) return undefined;
    if (isSign(word) && isSign(last)) return undefined;

    const debts = [...word.debts, ...this.debts.slice(Number(pays))];
    const values = Number(needsValue(word)) + debts.filter((debt) => debt === "comma").length;
    if (this.words.length + 1 + debts.length + values > MOST_WORDS) return undefined;
    const prefix = this.prefix.after(word.tokens);
    return prefix && new Draft([...this.words, word], debts, prefix);
  }
}
