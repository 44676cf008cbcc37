/** What a rule is, and what it reports. */

import type { RuleCode } from "../base/codes.js";
import type { Diagnostic } from "../base/diagnostic.js";
import type { Span } from "../base/source.js";

/** The manual's entry for a rule. Its texts are Markdown, and its examples are tests. */
export interface RuleDoc {
  readonly name: RuleCode;
  readonly severity: Diagnostic["severity"];
  /** What it finds, in a few words and without a full stop. */
  readonly summary: string;
  /** Why that matters, and what exactly counts. */
  readonly explanation: string;
  /** Which episodes its witness lists, in order. */
  readonly witness?: string;
  /** A recipe that raises the rule. */
  readonly bad: string;
  /** The same recipe after following the hint. It raises nothing. */
  readonly good: string;
}

/** A diagnostic as a rule gives it. The checker adds the rule's code and severity. */
export type Report = Omit<Diagnostic, "code" | "severity"> & { readonly span: Span };

/** A rule that reads what it needs from a `Subject`. */
export interface Rule<Subject> extends RuleDoc {
  find(subject: Subject): readonly Report[];
}
