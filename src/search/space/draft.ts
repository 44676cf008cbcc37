/**
 * A partly written formula, for grammar-constrained decoding. The parser's grammar decides which
 * token may come next. In addition, a call must get its number of arguments, a signal cannot be
 * called, `+` or `-` cannot follow `+` or `-`, and the formula must be able to end within
 * `MAX_TOKENS`.
 */

import { Prefix } from "../../parser/prefix.js";
import type { PendingToken, Token } from "./vocabulary.js";

export const MAX_TOKENS = 32;

const isPendingRole = (role: Token["role"]): role is PendingToken =>
  role === "closing" || role === "comma" || role === "bounds";

const needsValue = ({ role }: Token): boolean =>
  role === "operator" || role === "opening" || role === "comma";

export const isSign = (token: Token | undefined): boolean =>
  token?.text === "+" || token?.text === "-";

export class Draft {
  static readonly EMPTY = new Draft([], [], Prefix.of("expression"));

  private constructor(
    readonly tokens: readonly Token[],
    /** The commas and closing tokens that the open brackets still need, innermost first. */
    readonly pending: readonly PendingToken[],
    private readonly prefix: Prefix,
  ) {}

  get canEnd(): boolean {
    return this.prefix.isComplete;
  }

  /** The draft with one more token, or undefined if that token may not come next. */
  with(token: Token): Draft | undefined {
    const last = this.tokens.at(-1);
    const followsValue = last !== undefined && !needsValue(last);
    const resolvesPending = isPendingRole(token.role);
    if (resolvesPending && !(followsValue && token.role === this.pending[0])) return undefined;
    if (token.role === "opening" && followsValue) return undefined;
    if (isSign(token) && isSign(last)) return undefined;

    const pending = [...token.pending, ...this.pending.slice(Number(resolvesPending))];
    const valuesNeeded =
      Number(needsValue(token)) + pending.filter((role) => role === "comma").length;
    if (this.tokens.length + 1 + pending.length + valuesNeeded > MAX_TOKENS) return undefined;
    const prefix = this.prefix.after(token.lexemes);
    return prefix && new Draft([...this.tokens, token], pending, prefix);
  }
}
