/** The text of one recipe or module. */
export interface Source {
  /** The name of the file in messages. */
  readonly path: string;
  readonly text: string;
}

/** A range of a source's text, in UTF-16 offsets. `end` is exclusive. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** Lines and columns count from 1, and columns count code points. */
export interface LineColumn {
  readonly line: number;
  readonly column: number;
}

const LINE_BREAK = /\r\n|\n|\r/;

/** The span from the start of `first` to the end of `last`. */
export function cover(first: Span, last: Span): Span {
  return { source: first.source, start: first.start, end: last.end };
}

export function textOf(span: Span): string {
  return span.source.text.slice(span.start, span.end);
}

function linesBefore(span: Span): string[] {
  const before = span.source.text.slice(0, span.start);
  return before.replace(/^\uFEFF/, "").split(LINE_BREAK);
}

export function positionOf(span: Span): LineColumn {
  const lines = linesBefore(span);
  return { line: lines.length, column: [...lines.at(-1)!].length + 1 };
}

/** The position just past a span. */
export function endOf(span: Span): LineColumn {
  return positionOf({ ...span, start: span.end });
}

/** Formats where a span starts, as in `recipes/dapo.reward:9:1`. */
export function placeOf(span: Span): string {
  const { line, column } = positionOf(span);
  return `${span.source.path}:${line}:${column}`;
}

/** The line on which a span starts, split into the parts before, inside and after the span. */
export function lineAround(span: Span): [before: string, inside: string, after: string] {
  const [rest = ""] = span.source.text.slice(span.start).split(LINE_BREAK, 1);
  const length = span.end - span.start;
  return [linesBefore(span).at(-1)!, rest.slice(0, length), rest.slice(length)];
}
