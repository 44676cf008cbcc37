import { SUMMARIES, summarizeLogits } from "../../../builtins/logits.js";
import type { Node } from "../../../compiler/graph.js";
import { rootsOf } from "../../../compiler/program.js";
import { isNumeric } from "../../../compiler/types/type.js";
import type { Column } from "../../columns/columns.js";
import type { Backend } from "../backend.js";
import { allocateLogits, firstInvalidRow } from "../logits.js";
import { interpret } from "./interpret.js";

/**
 * Interprets the graph directly, without a plan. Its results define those of every other back end.
 */
export const referenceBackend: Backend = (program, sources) => (shape) => {
  const numbers = new Map(
    sources.filter(isNumeric).map((node) => [node, new Float64Array(shape.count(node.level))]),
  );
  return {
    column: (source) => numbers.get(source)!,
    allocateNumbers: (length) => new Float64Array(length),
    allocateLogits,

    reduceLogits(logits: Float32Array, vocabulary, into) {
      for (let row = 0; row * vocabulary < logits.length; row++) {
        const summaries = summarizeLogits(
          logits.subarray(row * vocabulary, (row + 1) * vocabulary),
        );
        for (const part of SUMMARIES) into[part][row] = summaries[part];
      }
      return firstInvalidRow(into.entropy, (row) => logits[row * vocabulary]!);
    },

    async run(texts, compute) {
      const columns = new Map<Node, Column>([...numbers, ...texts]);
      await interpret(rootsOf(program), columns, compute);
      return { read: (root) => columns.get(root)!, verified: false };
    },

    dispose: () => numbers.clear(),
  };
};
