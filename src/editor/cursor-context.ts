/**
 * What surrounds the cursor, for hover, completion and go-to-definition. It is worked out from
 * tokens, so it also works inside a declaration that does not parse.
 */

import { tokenMatcher, type IToken } from "chevrotain";
import { fileLoader, type Read } from "../api/loader.js";
import type { Source, Span } from "../base/source.js";
import type { Scope } from "../compiler/lower/context.js";
import { lowerSpecification, type Lowered } from "../compiler/lower/lower.js";
import type { Specification } from "../compiler/lower/specification.js";
import { parse } from "../parser/parse.js";
import { spanOf } from "../parser/recovery.js";
import type { Declaration, Name } from "../parser/syntax.js";
import { lexer, T, Text, UnclosedText, Word } from "../parser/tokens.js";
import { symbolOf, type SymbolInfo } from "./symbols.js";

const isWord = (token: IToken | undefined): token is IToken =>
  token !== undefined && tokenMatcher(token, Word);

export class CursorContext {
  readonly lowered: Lowered<Specification>;
  /** The file's scope, plus the local names that are visible at the cursor. */
  readonly scope: Scope;
  readonly isInCommentOrText: boolean;
  /** The word under the cursor. */
  readonly word: Name | undefined;
  /** The tokens of the current declaration that come before `word`. */
  readonly before: readonly IToken[];
  /** The dotted names before `word`: `a` and `b` in `a.b.word`. */
  readonly qualifier: readonly Name[];
  /** Whether the path starts with the name of a test's episode. `qualifier` omits that name. */
  readonly startsWithEpisode: boolean;

  private readonly declaration: Declaration | undefined;
  private readonly locals: readonly Name[];
  private readonly following: IToken | undefined;

  constructor(
    private readonly source: Source,
    private readonly offset: number,
    read: Read,
  ) {
    const parsed = parse(source);
    const { declarations, comments } = parsed.tree;
    this.lowered = lowerSpecification(parsed, fileLoader(parsed, read));
    this.declaration = declarations.findLast(({ span }) => span.start <= offset);

    const { start = 0, end = 0 } = this.declaration?.span ?? {};
    const tokens = lexer
      .tokenize(source.text)
      .tokens.filter(({ startOffset: at }) => at >= start && at < Math.max(end, offset));
    const touched = tokens.filter((token) => this.touches(spanOf(source, token)));
    const word = touched.find(isWord);
    this.word = word && this.nameOf(word);
    this.before = tokens.filter(({ startOffset }) => startOffset < (word?.startOffset ?? offset));
    this.following = tokens[this.before.length + 1];
    this.isInCommentOrText =
      comments.some((comment) => this.touches(comment)) ||
      touched.some((token) => tokenMatcher(token, Text) || token.tokenType === UnclosedText);

    this.locals = this.localsAtCursor(tokens);
    const locals = new Map(this.locals.map(({ value }) => [value, undefined]));
    this.scope = { ...this.lowered.scope, locals };
    const path = this.pathToWord();
    this.startsWithEpisode = tokens[0]?.tokenType === T.test && locals.has(path[0]?.value ?? "");
    this.qualifier = path.slice(this.startsWithEpisode ? 1 : 0);
  }

  /** The symbol under the cursor, whether at a use or at its declaration. */
  get symbol(): SymbolInfo | undefined {
    const { declaration, word, qualifier, scope, before } = this;
    if (!declaration) return undefined;
    const { module } = scope;
    if (declaration.kind === "use") return symbolOf(scope, [declaration.name]);
    if (!word || before.length === 0) return undefined;
    if (before.length === 1 && (declaration.kind === "reward" || declaration.kind === "metric")) {
      return symbolOf(scope, [word], { declaration, module });
    }
    const isArgumentName = this.following?.tokenType === T["="] && before.length > 1;
    return isArgumentName ? undefined : symbolOf(scope, [...qualifier, word]);
  }

  get definition(): Span | undefined {
    const { word, qualifier, locals, symbol } = this;
    const local = qualifier.length === 0 && locals.findLast(({ value }) => value === word?.value);
    if (local) return local.span;
    if (symbol?.referent?.kind !== "module") return symbol?.declared?.declaration.name?.span;
    return { source: symbol.referent.module.tree.source, start: 0, end: 0 };
  }

  private touches({ start, end }: Span): boolean {
    return start <= this.offset && this.offset <= end;
  }

  private nameOf(token: IToken): Name {
    return { value: token.image, span: spanOf(this.source, token) };
  }

  private pathToWord(): Name[] {
    const { before } = this;
    const names: Name[] = [];
    for (let at = before.length - 1; before[at]?.tokenType === T["."]; at -= 2) {
      const token = before[at - 1];
      if (isWord(token)) names.unshift(this.nameOf(token));
    }
    return names;
  }

  /**
   * The locals at the cursor: a function's parameters, a test's episodes, and the items of
   * enclosing `for` reductions.
   */
  private localsAtCursor(tokens: readonly IToken[]): Name[] {
    const visible: Name[] = [];
    const open: { readonly at: number; readonly names: Name[] }[] = [];
    const [isFunction, isTest] = [T.fn, T.test].map((type) => tokens[0]?.tokenType === type);
    const leave = ({ at, names }: (typeof open)[number], end: number): void => {
      const isParameterList = isFunction && at === 2;
      if (isParameterList || (tokens[at]!.startOffset < this.offset && this.offset <= end)) {
        visible.push(...names);
      }
    };
    tokens.forEach((token, at) => {
      const [previous, inner] = [tokens[at - 1]?.image, open.at(-1)];
      if (token.image === "(") open.push({ at, names: [] });
      else if (token.image === ")" && inner) leave(open.pop()!, token.startOffset);
      if (!isWord(token)) return;
      const isParameter = isFunction && inner?.at === 2 && (previous === "(" || previous === ",");
      if (isParameter || previous === "for") inner?.names.push(this.nameOf(token));
      else if (isTest && !inner && tokens[at + 1]?.image === "=") visible.push(this.nameOf(token));
    });
    for (const unclosed of open) leave(unclosed, Infinity);
    return visible;
  }
}
