/** What a meta-optimizer writes with. A word is one token of the language, or a few that go together. */

import type { IToken } from "chevrotain";
import { lexer } from "../../parser/tokens.js";
import type { Base } from "./base.js";

/** What a bracket waits for. */
export type Debt = "closing" | "comma" | "bounds";

export interface Word {
  readonly text: string;
  readonly role: "signal" | "number" | "schedule" | "operator" | "opening" | Debt;
  readonly tokens: readonly IToken[];
  /** What has to come later, in order, if it opens a bracket. */
  readonly debts: readonly Debt[];
}

const NUMBERS = ["0.01", "0.1", "0.2", "0.5", "1", "2", "5"];

function word(role: Word["role"], text: string, ...debts: Debt[]): Word {
  return { role, text, debts, tokens: lexer.tokenize(text).tokens };
}

/** `steps` is the length of a trial, to which the schedules are cut. */
export function wordsOf({ signals, names }: Base, steps: number): Word[] {
  const [quarter, half, most] = [1, 2, 3].map((quarters) => Math.round((quarters * steps) / 4));
  const calls = [
    word("schedule", `ramp(0, ${half})`),
    word("schedule", `cosine_decay(${half}, ${steps})`),
    word("schedule", `trapezoid(${quarter}, ${half}, ${most}, ${steps})`),
    word("opening", "clip(", "bounds"),
    word("opening", "calibration(", "comma", "closing"),
  ];
  return [
    ...signals.map(({ text }) => word("signal", text)),
    ...NUMBERS.map((text) => word("number", text)),
    ...["+", "-", "*", "/"].map((text) => word("operator", text)),
    word("opening", "(", "closing"),
    word("closing", ")"),
    word("comma", ","),
    ...[", 0, 0.1)", ", 0, 1)", ", -1, 1)"].map((text) => word("bounds", text)),
    ...calls.filter(({ tokens: [callee] }) => !names.has(callee!.image)),
  ];
}
