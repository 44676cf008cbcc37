/** The structure of a plan: a stage is a list of passes, and a pass is some loops or a scan. */

import type { Level } from "../../parser/syntax.js";
import type { PlanNode, PlanNodeOf } from "./nodes.js";

/** One loop over the elements of a level, or over a window of each episode's steps. */
export interface Loop {
  readonly window: readonly [from: PlanNode, to: PlanNode] | undefined;
  /** The nodes that the loop stores: element-wise results, and folds into coarser levels. */
  readonly columns: readonly PlanNode[];
  /**
   * Conditions that valid inputs and outputs meet. A kernel reports a failure, but not which one.
   */
  readonly checks: readonly PlanNode[];
}

/** One traversal of a level: some loops that share their outer loops, or one scan. */
export type Pass = { readonly level: Level } & (
  | { readonly kind: "loops"; readonly loops: readonly Loop[] }
  | { readonly kind: "scan"; readonly scan: PlanNodeOf<"scan"> }
);

/** In a `groups` stage no group reads another, so groups may run in parallel. */
export type KernelStage = { readonly kind: "batch" | "groups"; readonly passes: readonly Pass[] };
export type HostStage = { readonly kind: "host"; readonly nodes: readonly PlanNodeOf<"host">[] };
export type Stage = KernelStage | HostStage;
