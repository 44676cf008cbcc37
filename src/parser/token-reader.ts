import {
  EmbeddedActionsParser,
  type IParserErrorMessageProvider,
  type IToken,
  type ParserMethod,
  type TokenType,
} from "chevrotain";
import type { Diagnostic } from "../base/diagnostic.js";
import type { Source, Span } from "../base/source.js";
import { listOf } from "../base/wording.js";
import { readNumber, readText } from "./literals.js";
import type { Located } from "./syntax.js";
import { Numeral, T, TOKENS, type Spelling } from "./tokens.js";

/** How deeply brackets, conditionals and prefix operators may nest. A call counts twice. */
export const MAX_NESTING = 100;

export type Rule<Result> = ParserMethod<[], Result>;

export class NestingTooDeep extends Error {}

function firstTokens(paths: TokenType[][]): string {
  return listOf([...new Set(paths.map(([first]) => first?.LABEL ?? ""))], "or");
}

/** Makes Chevrotain's error messages say only what was expected. `recovery.ts` words the rest. */
const errorMessages: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
  buildNotAllInputParsedMessage: () => "a declaration",
  buildNoViableAltMessage: ({ expectedPathsPerAlt, customUserDescription }) =>
    customUserDescription ?? firstTokens(expectedPathsPerAlt.flat()),
  buildEarlyExitMessage: ({ expectedIterationPaths, customUserDescription }) =>
    customUserDescription ?? firstTokens(expectedIterationPaths),
};

/**
 * The base of the grammar's rules, with helpers for spans, literals and the nesting limit.
 *
 * Chevrotain first runs each rule on dummy tokens to record the grammar. Code inside `ACTION` is
 * skipped in that phase.
 */
export abstract class TokenReader extends EmbeddedActionsParser {
  protected source: Source = { path: "", text: "" };
  protected diagnostics: Diagnostic[] = [];
  private depth = 0;

  constructor(skipValidations: boolean) {
    super(TOKENS, { maxLookahead: 2, skipValidations, errorMessageProvider: errorMessages });
  }

  protected define<Result>(name: string, read: () => NoInfer<Result>): Rule<Result> {
    return this.RULE(name, read);
  }

  /** Runs `read`, and adds the span of the tokens that it consumed to its result. */
  protected spanned<const Part extends object>(read: () => Part): Part & { span: Span } {
    if (this.RECORDING_PHASE) return read() as Part & { span: Span };
    const start = this.LA(1).startOffset;
    const part = read();
    const last = this.LA(0);
    const end = last.startOffset + last.image.length;
    return Object.assign(part, { span: { source: this.source, start, end } });
  }

  protected nested<Result>(read: () => Result): Result {
    if (this.depth > MAX_NESTING) throw new NestingTooDeep();
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  /** `site` is Chevrotain's index that tells apart two uses of the same token in one rule. */
  protected word(type: TokenType, site = 0): Located<string> {
    return this.spanned(() => ({ value: this.consume(site, type).image }));
  }

  protected oneOf<Choice extends Spelling>(choices: readonly Choice[], site = 0): Choice {
    const take = (choice: Choice): IToken => this.consume(site, T[choice]);
    const alternatives = choices.map((choice) => ({ ALT: () => take(choice) }));
    return this.or(site, alternatives).image as Choice;
  }

  /** `mayOverflow` is for JSON, in which a logit of -inf is written as `-1e999`. */
  protected numeral({ mayOverflow = false } = {}): number {
    const word = this.word(Numeral);
    return this.ACTION(() => readNumber(word.span, mayOverflow ? [] : this.diagnostics));
  }

  protected text(type: TokenType): Located<string> {
    const word = this.word(type);
    return { ...word, value: this.ACTION(() => readText(word.span, this.diagnostics)) };
  }

  /** Parses items separated by commas. The caller handles any trailing comma. */
  protected commaSeparated<Item>(item: (site: number) => Item): Item[] {
    const items = [item(1)];
    this.many(9, () => {
      this.consume(9, T[","]);
      items.push(item(2));
    });
    return items;
  }

  /** Parses a list in parentheses, as in `(a, b,)` or `()`. */
  protected parenthesized<Item>(item: (site: number) => Item): Item[] {
    this.consume(9, T["("]);
    const items = this.option(8, () => {
      const separated = this.commaSeparated(item);
      this.option(9, () => this.consume(8, T[","]));
      return separated;
    });
    this.consume(9, T[")"]);
    return items ?? [];
  }
}
