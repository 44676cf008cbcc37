import type { Family, Intrinsic } from "./entry.js";

export const MISSING_VALUES = {
  title: "Missing values",
  introduction:
    "A value whose type ends in `?` has to pass through one of these before it is used.",
  entries: {
    present: {
      parameters: ["x"],
      doc: "Whether `x` is not missing.",
      examples: [["present(gap)", false]],
    },
    default: {
      parameters: ["x", "fallback"],
      doc: "`x`, or `fallback` where `x` is missing.",
      examples: [["default(gap, -1)", -1]],
    },
  },
} satisfies Family<Intrinsic>;
