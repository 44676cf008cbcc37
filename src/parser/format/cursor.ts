/**
 * The formatter's position in the token stream. The printer walks the syntax tree and takes each
 * token from the cursor, in order, along with the gap (white space and comments) before it.
 *
 * Comments attach to gaps and not to tree nodes, so no comment is lost or reordered. The layout
 * depends only on the tokens and the contents of their gaps. Formatting preserves both, so it is
 * idempotent. The cursor skips commas, because the printer writes its own.
 */

import type { IToken } from "chevrotain";
import { builders } from "prettier/doc";
import { textOf, type Span } from "../../base/source.js";
import type { SyntaxTree } from "../syntax.js";
import { lexer, type Spelling } from "../tokens.js";

export type Doc = builders.Doc;

const { hardline, indent, lineSuffix } = builders;

interface Comment {
  readonly text: string;
  /** The number of line breaks between this comment and the token or comment before it. */
  readonly breaks: number;
}

interface Gap {
  readonly comments: readonly Comment[];
  /** The number of line breaks directly before the next token. */
  readonly breaks: number;
}

export class Cursor {
  private readonly text: string;
  private readonly tokens: readonly IToken[];
  private readonly comments: readonly Span[];
  private tokenIndex = 0;
  private commentIndex = 0;
  private offset = 0;

  constructor({ source, comments }: SyntaxTree) {
    this.text = source.text;
    this.tokens = lexer.tokenize(source.text).tokens.filter((token) => token.image !== ",");
    this.comments = comments;
  }

  /** The next token's spelling, or `""` at the end of the file. */
  peek(): string {
    return this.tokens[this.tokenIndex]?.image ?? "";
  }

  /**
   * Consumes the next token and returns its text. The caller must print the gap before it first.
   */
  take(expected?: Spelling): string {
    const { image, startOffset } = this.tokens[this.tokenIndex++]!;
    if (expected !== undefined && image !== expected) {
      throw new Error(`the formatter expected ${expected} at offset ${startOffset}, not ${image}`);
    }
    this.offset = startOffset + image.length;
    return image;
  }

  /** Prints the gap before the next token: its comments if it has any, or else `separator`. */
  gap(separator: Doc): Doc {
    return separate(this.readGap().comments, separator);
  }

  /** Prints the next token after a space. */
  spaced(expected?: Spelling): Doc {
    return [this.gap(" "), this.take(expected)];
  }

  /** Prints the next token with no space before it. */
  joined(expected?: Spelling): Doc {
    return [this.gap(""), this.take(expected)];
  }

  /**
   * Prints a binary operator and a space. An operator starts its line when an expression is broken,
   * so comments that follow the operator move in front of it.
   */
  operator(separator: Doc): Doc {
    const before = this.readGap().comments;
    const operator = this.take();
    return [separate([...before, ...this.readGap().comments], separator), operator, " "];
  }

  /** Prints a closing bracket. Comments before it are indented like the bracket's contents. */
  close(separator: Doc, bracket: Spelling): Doc {
    const { comments } = this.readGap();
    const gap = comments.length > 0 ? [indent(printComments(comments)), hardline] : separator;
    return [gap, this.take(bracket)];
  }

  /**
   * Prints the gap before a statement or after the last one, without the final line break. A run of
   * blank lines becomes one, or none at the start or end of a file or block.
   */
  betweenStatements({ isFirst, isLast }: { isFirst: boolean; isLast: boolean }): Doc[] {
    const startsFile = this.tokenIndex === 0;
    const { comments, breaks } = this.readGap();
    const parts: Doc[] = [];
    let atEdge = isFirst;
    for (const comment of comments) {
      if (startsFile && atEdge) {
        parts.push(comment.text);
      } else if (comment.breaks === 0) {
        parts.push(lineSuffix([" ", comment.text]));
        continue;
      } else {
        parts.push(comment.breaks > 1 && !atEdge ? hardline : "", hardline, comment.text);
      }
      atEdge = false;
    }
    if (breaks > 1 && !atEdge && !isLast) parts.push(hardline);
    return parts;
  }

  private readGap(): Gap {
    const end = this.tokens[this.tokenIndex]?.startOffset ?? this.text.length;
    const comments: Comment[] = [];
    while ((this.comments[this.commentIndex]?.start ?? end) < end) {
      const span = this.comments[this.commentIndex++]!;
      comments.push({ text: textOf(span).trimEnd(), breaks: this.breaksBefore(span.start) });
      this.offset = span.end;
    }
    return { comments, breaks: this.breaksBefore(end) };
  }

  /** Counts only `\n`, because Prettier has already normalized the line endings. */
  private breaksBefore(end: number): number {
    return this.text.slice(this.offset, end).split("\n").length - 1;
  }
}

/** A comment that follows code stays on that line, and does not count towards its width. */
function printComments(comments: readonly Comment[]): Doc {
  return comments.map(({ text, breaks }, index) =>
    index === 0 && breaks === 0 ? lineSuffix([" ", text]) : [hardline, text],
  );
}

function separate(comments: readonly Comment[], separator: Doc): Doc {
  if (comments.length === 0) return separator;
  const lines = [printComments(comments), hardline];
  // A string separator has no line break, so the code after the comments is indented as a
  // continuation line.
  return typeof separator === "string" ? indent(lines) : lines;
}
