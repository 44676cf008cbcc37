import type { Family, Intrinsic } from "./entry.js";

export const LEVEL_FUNCTIONS = {
  title: "Levels",
  entries: {
    each_episode: {
      parameters: ["x"],
      doc: "A coarser value, repeated for each episode.",
      examples: [["sum(each_episode(2) per group)", 2]],
    },
    each_step: {
      parameters: ["x"],
      doc: "A coarser value, repeated for each step. As a term, `each_step(-0.01)` is a tax on steps.",
      examples: [["each_step(5)", [5, 5, 5]]],
    },
    each_token: {
      parameters: ["x"],
      doc: "A coarser value, repeated for each token.",
      examples: [["sum(each_token(x) per step)", [2, 4, 12]]],
    },
  },
} satisfies Family<Intrinsic>;
