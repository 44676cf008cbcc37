/**
 * The vocabulary of formulas. A token here is one lexeme of the language, or a few that go
 * together, such as `clip(`.
 */

import type { IToken } from "chevrotain";
import { lexer } from "../../../parser/tokens.js";
import type { BaseRecipe } from "../base.js";
import { perEpisode } from "../signals.js";

/**
 * The role of a token that an open bracket still needs. A `bounds` token ends a call to `clip` with
 * both of its bounds, as `, 0, 1)` does.
 */
export type PendingRole = "closing" | "comma" | "bounds";

export interface Token {
  readonly text: string;
  readonly role: "signal" | "number" | "schedule" | "operator" | "opening" | PendingRole;
  readonly lexemes: readonly IToken[];
  /** If the token opens a bracket, the tokens that must follow, in order. */
  readonly pending: readonly PendingRole[];
}

/** The tokens by their texts. */
export type Vocabulary = ReadonlyMap<string, Token>;

const NUMBERS = ["0.01", "0.1", "0.2", "0.5", "1", "2", "5"];

function token(role: Token["role"], text: string, ...pending: PendingRole[]): Token {
  return { role, text, pending, lexemes: lexer.tokenize(text).tokens };
}

export function vocabularyOf({ signals, names }: BaseRecipe, steps: number): Vocabulary {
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
  const tokens = [
    ...signals.map((signal) => token("signal", perEpisode(signal))),
    ...NUMBERS.map((text) => token("number", text)),
    ...["+", "-", "*", "/"].map((text) => token("operator", text)),
    token("opening", "(", "closing"),
    token("closing", ")"),
    token("comma", ","),
    ...[", 0, 0.1)", ", 0, 1)", ", -1, 1)"].map((text) => token("bounds", text)),
    ...calls.filter(({ lexemes: [callee] }) => !names.has(callee!.image)),
  ];
  return new Map(tokens.map((known) => [known.text, known]));
}
