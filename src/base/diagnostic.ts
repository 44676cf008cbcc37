import { lineAround, placeOf, positionOf, type Position, type Span } from "./source.js";

/** Something to tell the user about a recipe or about rollouts. */
export interface Diagnostic {
  readonly rule: string;
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly span?: Span;
  /** A few words that stand beside the span. */
  readonly label?: string;
  readonly notes?: readonly string[];
  readonly hint?: string;
}

export type Details = Omit<Diagnostic, "rule" | "severity" | "message">;

export function error(rule: string, message: string, details: Details = {}): Diagnostic {
  return { rule, severity: "error", message, ...details };
}

/** A diagnostic as programs read it. It has a place when it points into a recipe. */
export interface PlainDiagnostic extends Partial<Position> {
  readonly rule: string;
  readonly severity: "error" | "warning";
  readonly message: string;
  readonly file?: string;
  readonly hint?: string;
}

function toPlain({ rule, severity, message, span, hint }: Diagnostic): PlainDiagnostic {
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

export function refuse(rule: string, message: string, details: Details = {}): never {
  throw new RewardError([error(rule, message, details)]);
}

/** Spells out control codes, so that a user's text cannot steer a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** How much of a long line is shown on either side of a span, and of the span itself. */
const CONTEXT = 80;
const LONGEST_SENTENCE = 600;

/** The blanks before the frame and the remarks, which leave room for the line's number. */
export function marginOf({ span }: Diagnostic): string {
  return " ".repeat(Math.max(span ? String(positionOf(span).line).length : 0, 2));
}

export function render(diagnostic: Diagnostic): string {
  const { severity, rule, message, span, label, notes = [], hint } = diagnostic;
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
