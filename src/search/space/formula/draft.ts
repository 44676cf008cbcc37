/**
 * A partly written formula, for grammar-constrained decoding. The parser's grammar decides which
 * token may come next. In addition, a call must get its number of arguments, a signal cannot be
 * called, `+` or `-` cannot follow `+` or `-`, and the formula must be able to end within
 * `MAX_TOKENS`.
 */

import { Prefix } from "../../../parser/prefix.js";
import type { Draft, Tokens } from "../space.js";
import type { PendingRole, Token, Vocabulary } from "./vocabulary.js";

export const MAX_TOKENS = 32;
/** The one-hot counts of pending tokens and of terms saturate at these. */
const [MAX_PENDING, MAX_TERMS] = [3, 5];

const isPendingRole = (role: Token["role"]): role is PendingRole =>
  role === "closing" || role === "comma" || role === "bounds";

const needsValue = ({ role }: Token): boolean =>
  role === "operator" || role === "opening" || role === "comma";

const isSign = (text: string | undefined): boolean => text === "+" || text === "-";

const oneHot = (value: number, max: number): boolean[] =>
  Array.from({ length: max + 1 }, (_, at) => at === Math.min(value, max));

export class FormulaDraft implements Draft {
  constructor(
    private readonly vocabulary: Vocabulary,
    readonly tokens: Tokens = [],
    /** The commas and closing tokens that the open brackets still need, innermost first. */
    private readonly pending: readonly PendingRole[] = [],
    private readonly prefix = Prefix.of("expression"),
  ) {}

  get canEnd(): boolean {
    return this.prefix.isComplete;
  }

  with(text: string): FormulaDraft | undefined {
    const { vocabulary, tokens } = this;
    const [token, last] = [vocabulary.get(text), vocabulary.get(tokens.at(-1) ?? "")];
    if (!token) return undefined;
    const followsValue = last !== undefined && !needsValue(last);
    const resolvesPending = isPendingRole(token.role);
    if (resolvesPending && !(followsValue && token.role === this.pending[0])) return undefined;
    if (token.role === "opening" && followsValue) return undefined;
    if (isSign(text) && isSign(last?.text)) return undefined;

    const pending = [...token.pending, ...this.pending.slice(Number(resolvesPending))];
    const valuesNeeded =
      Number(needsValue(token)) + pending.filter((role) => role === "comma").length;
    if (tokens.length + 1 + pending.length + valuesNeeded > MAX_TOKENS) return undefined;
    const prefix = this.prefix.after(token.lexemes);
    return prefix && new FormulaDraft(vocabulary, [...tokens, text], pending, prefix);
  }

  /** The last two tokens, the signals read so far, the open brackets, and the terms' signs. */
  features(): boolean[] {
    const { tokens } = this;
    const known = [...this.vocabulary.values()];
    const signs = tokens.filter(isSign);
    return [
      ...known.map(({ text }) => text === tokens.at(-1)),
      ...known.filter(({ role }) => role !== "number").map(({ text }) => text === tokens.at(-2)),
      ...known.filter(({ role }) => role === "signal").map(({ text }) => tokens.includes(text)),
      ...oneHot(this.pending.length, MAX_PENDING),
      ...oneHot(signs.length, MAX_TERMS),
      signs.at(-1) === "-",
      tokens.length === 0,
    ];
  }
}
