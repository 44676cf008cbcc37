/**
 * The vocabulary of a meta-optimizer. A token here is one lexeme of the language, or a few that go
 * together, such as `clip(`.
 */

import type { IToken } from "chevrotain";
import { lexer } from "../../parser/tokens.js";
import type { BaseRecipe } from "./base.js";

/**
 * The role of a token that an open bracket still needs. A `bounds` token ends a call to `clip` with
 * both of its bounds, as `, 0, 1)` does.
 */
export type PendingToken = "closing" | "comma" | "bounds";

export interface Token {
  readonly text: string;
  readonly role: "signal" | "number" | "schedule" | "operator" | "opening" | PendingToken;
  readonly lexemes: readonly IToken[];
  /** If the token opens a bracket, the tokens that must follow, in order. */
  readonly pending: readonly PendingToken[];
}

const NUMBERS = ["0.01", "0.1", "0.2", "0.5", "1", "2", "5"];

function token(role: Token["role"], text: string, ...pending: PendingToken[]): Token {
  return { role, text, pending, lexemes: lexer.tokenize(text).tokens };
}

/** `steps` is the length of a trial, to which the schedules are scaled. */
export function vocabularyOf({ signals, names }: BaseRecipe, steps: number): Token[] {
  const [quarter, half, threeQuarters] = [1, 2, 3].map((quarters) =>
    Math.round((quarters * steps) / 4),
  );
  const calls = [
    token("schedule", `ramp(0, ${half})`),
    token("schedule", `cosine_decay(${half}, ${steps})`),
    token("schedule", `trapezoid(${quarter}, ${half}, ${threeQuarters}, ${steps})`),
    token("opening", "clip(", "bounds"),
    token("opening", "calibration(", "comma", "closing"),
  ];
  return [
    ...signals.map(({ text }) => token("signal", text)),
    ...NUMBERS.map((text) => token("number", text)),
    ...["+", "-", "*", "/"].map((text) => token("operator", text)),
    token("opening", "(", "closing"),
    token("closing", ")"),
    token("comma", ","),
    ...[", 0, 0.1)", ", 0, 1)", ", -1, 1)"].map((text) => token("bounds", text)),
    ...calls.filter(({ lexemes: [callee] }) => !names.has(callee!.image)),
  ];
}
