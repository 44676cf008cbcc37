/** What a rule is, and what it reports. */

import type { Details, Diagnostic } from "../base/diagnostic.js";
import type { Span } from "../base/source.js";
import type { JsonObject } from "../compiler/types/decode.js";

/** The manual's entry for a rule. Its texts are Markdown, and its examples are tests. */
export interface Description {
  readonly name: string;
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

export interface Report extends Details {
  readonly message: string;
  readonly span: Span;
  /** Native episodes that show it when they are scored. */
  readonly witness?: readonly JsonObject[];
}

/** A rule that reads what it needs from a `Subject`. */
export interface Rule<Subject> extends Description {
  find(subject: Subject): readonly Report[];
}
