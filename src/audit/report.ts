/** An audit, as `--format json` writes it. This has to keep working for good. */

import type { GroupLabel } from "../runtime/scoring/scores.js";

export interface Shown {
  /** As `score` numbers it. */
  readonly index: number;
  readonly place: string;
  readonly group: GroupLabel;
  readonly train_step: number | null;
  readonly goal: number | null;
  readonly total: number;
  readonly terms: Readonly<Record<string, number>>;
  /** Where it is finer than the episode, its mean. */
  readonly advantage: number;
  readonly keep: boolean;
  /** Only with `--against`. A column of advantages has no total. */
  readonly against?: { readonly total: number | null; readonly advantage: number };
  /** A long one loses its middle. */
  readonly text: string;
}

export interface ReportedFinding {
  readonly rule: string;
  readonly message: string;
  readonly hint: string;
  readonly terms: readonly string[];
  /** Each is some episodes that are to be seen together. */
  readonly examples: readonly (readonly Shown[])[];
}

export interface Distribution {
  readonly name: string;
  readonly mean: number;
  readonly std: number;
  readonly min: number;
  readonly max: number;
  /** How many episodes fall into each of some equal parts from `min` to `max`. */
  readonly histogram: readonly number[];
  /** Null where no advantage follows the total. */
  readonly advantage_share: number | null;
}

/** Means over stretches of training steps, each of which is named by its first. */
export interface Training {
  readonly steps: readonly number[];
  readonly goal: readonly number[] | null;
  readonly terms: Readonly<Record<string, readonly number[]>>;
}

export interface GroupView {
  readonly group: GroupLabel;
  readonly train_step: number | null;
  readonly size: number;
  readonly prompt: string;
  /** The highest advantage first. Of a large group, only the best and the worst. */
  readonly episodes: readonly Shown[];
}

export interface Comparison {
  readonly other: string;
  readonly same: boolean;
  /** Null against a column of advantages. */
  readonly totals_changed: number | null;
  readonly largest_difference: number;
  readonly rankings_changed: number;
  readonly advantages_changed: number;
  readonly signs_flipped: number;
  readonly keeps_changed: number;
  readonly examples: readonly (readonly Shown[])[];
}

export interface Audit {
  readonly recipe: string;
  readonly episodes: number;
  readonly groups: number;
  readonly groups_with_signal: number;
  /** Null without a goal. A group is mixed if its episodes differ in it. */
  readonly goal: {
    readonly name: string;
    readonly mean: number;
    readonly mixed_groups: number;
  } | null;
  readonly findings: readonly ReportedFinding[];
  readonly against: Comparison | null;
  readonly total: Distribution;
  readonly terms: readonly Distribution[];
  readonly training: Training | null;
  readonly group: GroupView;
  /** What was guessed, dropped or left unchecked. */
  readonly notes: readonly string[];
}
