import type { Code } from "./codes.js";
import type { JsonObject } from "./json.js";
import { lineAround, placeOf, positionOf, type LineColumn, type Span } from "./source.js";
import { printable, shorten } from "./wording.js";

/** An element of the rollouts: an episode by its index in the input, or a step or token of it. */
export interface DataPlace {
  readonly episode: number;
  readonly step?: number;
  readonly token?: number;
}

/** Something to tell the user: an error of the compiler or of scoring, or a finding of the checker. */
export interface Diagnostic {
  readonly code: Code;
  readonly severity: "error" | "warning";
  readonly message: string;
  /** Its place in a recipe. */
  readonly span?: Span;
  /** Its place in the rollouts, which the message names too. */
  readonly data?: DataPlace;
  /** A few words that stand beside the span. */
  readonly label?: string;
  readonly notes?: readonly string[];
  readonly hint?: string;
  /** Native episodes that show a finding when they are scored. */
  readonly witness?: readonly JsonObject[];
}

export type Details = Omit<Diagnostic, "code" | "severity" | "message">;

export function error(code: Code, message: string, details: Details = {}): Diagnostic {
  return { code, severity: "error", message, ...details };
}

/** A diagnostic as programs read it. It has a place when it points into a recipe. */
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

/** A user's mistake. Its message is ready to print, so nobody needs its stack. */
export class RewardError extends Error {
  override readonly name = "RewardError";
  readonly diagnostics: readonly PlainDiagnostic[];
  readonly #causes: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(render).join("\n\n"));
    this.diagnostics = diagnostics.map(toPlain);
    this.#causes = diagnostics;
  }

  /** The diagnostics behind a user's mistake, with their spans. Anything else is thrown again. */
  static causesOf(thrown: unknown): readonly Diagnostic[] {
    if (thrown instanceof RewardError) return thrown.#causes;
    throw thrown;
  }
}

export function refuse(code: Code, message: string, details: Details = {}): never {
  throw new RewardError([error(code, message, details)]);
}

/** How much of a long line is shown on either side of a span, and of the span itself. */
const CONTEXT = 80;
const LONGEST_SENTENCE = 600;

/** The blanks before the frame and the remarks, which leave room for the line's number. */
export function marginOf({ span }: Diagnostic): string {
  return " ".repeat(Math.max(span ? String(positionOf(span).line).length : 0, 2));
}

export function render(diagnostic: Diagnostic): string {
  const { severity, code: rule, message, span, label, notes = [], hint } = diagnostic;
  const margin = marginOf(diagnostic);
  const remarks = hint ? [...notes, `hint: ${hint}`] : notes;

  const lines = [`${severity}[${rule}]: ${shorten(message, LONGEST_SENTENCE)}`];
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
    lines.push(`${margin}= ${shorten(remark, LONGEST_SENTENCE)}`);
  }
  return lines.map((line) => printable(line).trimEnd()).join("\n");
}

function excerpt(span: Span): [code: string, underline: string] {
  const [before, inside, after] = lineAround(span);
  const show = (text: string): string => printable(text.replaceAll("\t", "  "));
  const lead = show(before.length > CONTEXT ? `…${before.slice(-CONTEXT)}` : before);
  const marked = show(shorten(inside, CONTEXT));
  const carets = "^".repeat(Math.max([...marked].length, 1));
  return [lead + marked + show(shorten(after, CONTEXT)), " ".repeat([...lead].length) + carets];
}
