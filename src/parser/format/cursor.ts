/**
 * The printer walks the syntax tree and takes each token from here, in order, with the gap before
 * it. A comment belongs to a gap and not to a node, so none is lost or overtakes another. The layout
 * depends only on the tokens and on what their gaps hold, and formatting keeps both: hence it is
 * idempotent. Commas are left out, because the printer writes its own.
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
  /** How many line breaks part it from the token or comment before it. */
  readonly breaks: number;
}

interface Gap {
  readonly comments: readonly Comment[];
  /** How many line breaks stand directly before the next token. */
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

  /** The next token as the source spells it. The gap before it has to be printed first. */
  take(expected?: Spelling): string {
    const { image, startOffset } = this.tokens[this.tokenIndex++]!;
    if (expected !== undefined && image !== expected) {
      throw new Error(`the formatter expected ${expected} at offset ${startOffset}, not ${image}`);
    }
    this.offset = startOffset + image.length;
    return image;
  }

  /** The gap before the next token: `separator`, unless comments stand there. */
  gap(separator: Doc): Doc {
    return separate(this.readGap().comments, separator);
  }

  /** The next token, after a space. */
  spaced(expected?: Spelling): Doc {
    return [this.gap(" "), this.take(expected)];
  }

  /** The next token, with nothing before it. */
  joined(expected?: Spelling): Doc {
    return [this.gap(""), this.take(expected)];
  }

  /** An operator and a space. It leads its line, so the comments after it move before it. */
  operator(separator: Doc): Doc {
    const before = this.readGap().comments;
    const operator = this.take();
    return [separate([...before, ...this.readGap().comments], separator), operator, " "];
  }

  /** A closing bracket. The comments before it are indented like the contents. */
  close(separator: Doc, bracket: Spelling): Doc {
    const { comments } = this.readGap();
    const gap = comments.length > 0 ? [indent(printComments(comments)), hardline] : separator;
    return [gap, this.take(bracket)];
  }

  /**
   * The gap before a statement, or after the last, without its final line break. One blank line
   * survives wherever there were some, except at the edges of the file or block.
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

  /** Prettier has made every line break a `\n`. */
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
  // Where the layout has no line break of its own, what follows is a continuation.
  return typeof separator === "string" ? indent(lines) : lines;
}
