/** The one type of error and warning, the exception that carries it, and how it is printed. */

import type { Code } from "./codes.js";
import type { JsonObject } from "./json.js";
import { lineAround, placeOf, positionOf, type LineColumn, type Span } from "./source.js";
import { printable, shorten } from "./wording.js";

/**
 * A place in the rollouts: an episode, by its index in the input, and optionally a step or token.
 */
export interface DataPlace {
  readonly episode: number;
  readonly step?: number;
  readonly token?: number;
}

/** A message for the user: an error from compiling or scoring, or a finding of the checker. */
export interface Diagnostic {
  readonly code: Code;
  readonly severity: "error" | "warning";
  readonly message: string;
  /** The place in a recipe that the message is about. */
  readonly span?: Span;
  /** The place in the rollouts that the message is about. The message names it too. */
  readonly data?: DataPlace;
  /** A few words that are printed beside the underlined span. */
  readonly label?: string;
  readonly notes?: readonly string[];
  readonly hint?: string;
  /** A counterexample: episodes in the native format that show the finding when they are scored. */
  readonly witness?: readonly JsonObject[];
}

export type Details = Omit<Diagnostic, "code" | "severity" | "message">;

export function error(code: Code, message: string, details: Details = {}): Diagnostic {
  return { code, severity: "error", message, ...details };
}

/** The public form of a diagnostic. It has a file, line and column if it points into a recipe. */
export interface PlainDiagnostic extends Partial<LineColumn> {
  readonly rule: string;
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly file?: string;
  readonly hint?: string;
}

function toPlain({ code: rule, severity, message, span, hint }: Diagnostic): PlainDiagnostic {
  return {
    rule,
    severity,
    message,
    ...(span && { file: span.source.path, ...positionOf(span) }),
    ...(hint && { hint }),
  };
}

/** An error caused by the user's input. Its message is ready to print, without a stack trace. */
export class RewardError extends Error {
  override readonly name = "RewardError";
  readonly diagnostics: readonly PlainDiagnostic[];
  readonly #causes: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(render).join("\n\n"));
    this.diagnostics = diagnostics.map(toPlain);
    this.#causes = diagnostics;
  }

  /** Returns the full diagnostics of a `RewardError`, spans included. Rethrows any other value. */
  static causesOf(thrown: unknown): readonly Diagnostic[] {
    if (thrown instanceof RewardError) return thrown.#causes;
    throw thrown;
  }
}

/** Throws a `RewardError` with one diagnostic. */
export function refuse(code: Code, message: string, details: Details = {}): never {
  throw new RewardError([error(code, message, details)]);
}

/** How many characters of a long line are shown before a span, within it and after it. */
const MAX_EXCERPT_LENGTH = 80;
const MAX_MESSAGE_LENGTH = 600;

/** The indentation of the source excerpt and the notes. It leaves room for the line number. */
export function marginOf({ span }: Diagnostic): string {
  return " ".repeat(Math.max(span ? String(positionOf(span).line).length : 0, 2));
}

/** Formats a diagnostic for a terminal, with the line of source and its span underlined. */
export function render(diagnostic: Diagnostic): string {
  const { severity, code: rule, message, span, label, notes = [], hint } = diagnostic;
  const margin = marginOf(diagnostic);
  const remarks = hint ? [...notes, `hint: ${hint}`] : notes;

  const lines = [`${severity}[${rule}]: ${shorten(message, MAX_MESSAGE_LENGTH)}`];
  if (span) {
    const [code, underline] = excerpt(span);
    lines.push(
      `${margin}┌─ ${placeOf(span)}`,
      `${margin}│`,
      `${String(positionOf(span).line).padStart(2)}│ ${code}`,
      `${margin}│ ${underline} ${label ?? ""}`,
    );
    if (remarks.length > 0) lines.push(`${margin}│`);
  }
  for (const remark of remarks) {
    lines.push(`${margin}= ${shorten(remark, MAX_MESSAGE_LENGTH)}`);
  }
  return lines.map((line) => printable(line).trimEnd()).join("\n");
}

function excerpt(span: Span): [code: string, underline: string] {
  const [before, inside, after] = lineAround(span);
  const show = (text: string): string => printable(text.replaceAll("\t", "  "));
  const lead = show(
    before.length > MAX_EXCERPT_LENGTH ? `…${before.slice(-MAX_EXCERPT_LENGTH)}` : before,
  );
  const marked = show(shorten(inside, MAX_EXCERPT_LENGTH));
  const carets = "^".repeat(Math.max([...marked].length, 1));
  return [
    lead + marked + show(shorten(after, MAX_EXCERPT_LENGTH)),
    " ".repeat([...lead].length) + carets,
  ];
}
