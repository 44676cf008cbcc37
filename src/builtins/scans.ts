import type { Family, Intrinsic } from "./entry.js";

export const SCANS = {
  title: "Along an episode",
  introduction: `These take a step-level or token-level value, stay at its level, and never cross episodes. The
table gives the value at position t.`,
  entries: {
    discounted: {
      parameters: ["x", "rate"],
      doc: "`x[t] + rate * x[t+1] + rate**2 * x[t+2] + …`, with `rate` at episode level or coarser.",
      examples: [["discounted(x, 0.5)", [3.5, 5, 6]]],
    },
    running_sum: {
      parameters: ["x"],
      doc: "`x[0] + … + x[t]`.",
      examples: [["running_sum(x)", [1, 3, 9]]],
    },
    previous: {
      parameters: ["x", "fallback"],
      doc: "`x[t-1]`, or `fallback` at the start. It takes any type but `logits`.",
      examples: [["previous(x, 0)", [0, 1, 2]]],
    },
    next: {
      parameters: ["x", "fallback"],
      doc: "`x[t+1]`, or `fallback` at the end. It takes any type but `logits`.",
      examples: [["next(x, 0)", [2, 6, 0]]],
    },
  },
} satisfies Family<Intrinsic>;

export type ScanName = keyof typeof SCANS.entries;
