import { createRequire } from "node:module";
import { compile } from "rewardc/tfjs";
import { findPackage } from "../../src/runtime/backends/optional.js";
import { RECIPE, VOCABULARY } from "../logits.js";
import type { GpuBackend } from "./backend.js";

export async function openTfjs(): Promise<GpuBackend> {
  // TensorFlow would take all of the card's memory, and leave torch none.
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= "true";
  const recipe = await compile(RECIPE);
  const tf = createRequire(import.meta.url)(findPackage("@tensorflow/tfjs-node-gpu")!);
  const { isUsingGpuDevice, binding } = tf.backend();

  return {
    options: { backend: "tfjs" },
    device: `${isUsingGpuDevice ? "the first CUDA card" : "the CPU"} (TensorFlow ${binding.TF_Version})`,
    isSoftware: !isUsingGpuDevice,
    runsOn: () => isUsingGpuDevice,
    // tfjs's shapes are 32-bit integers.
    maxBytes: 4 * (2 ** 31 - 1),

    async uploadLogits(tile, rows) {
      const tileRows = tile.length / VOCABULARY;
      const logits = tf.tidy(() =>
        tf.tile(tf.tensor(tile, [tileRows, VOCABULARY]), [rows / tileRows, 1]),
      );
      return {
        async score() {
          const scores = await recipe({ tokens: [0, rows], columns: { logits } });
          const columns = Object.values(scores.metrics).map((tensor) => tensor.data());
          return Promise.all(columns).finally(() => tf.dispose(scores));
        },
        // A clone would share its memory. Reading one number waits for all of them.
        copy: async () => tf.tidy(() => tf.slice(tf.neg(logits), [0, 0], [1, 1]).dataSync()),
        dispose: () => logits.dispose(),
      };
    },
  };
}
