/** TensorFlow.js as a caller has it, with the native, the plain and the wasm back end. */

import { createRequire } from "node:module";
import { loadTfjs } from "../../src/runtime/backends/tfjs/load.js";

const require = createRequire(import.meta.url);

export const tf = require("@tensorflow/tfjs-node-gpu");
require("@tensorflow/tfjs-backend-wasm");
// On Node 24 no op runs until this has polyfilled what the package needs.
await loadTfjs();

export const TFJS_BACKENDS = ["tensorflow", "cpu", "wasm"];

/** The same scores with an array for each tensor. It frees the tensors. */
export function fetched(scores) {
  const fetch = (value) => {
    if (value instanceof tf.Tensor) return Array.from(value.dataSync());
    if (typeof value !== "object") return value;
    if ("length" in value) return Array.from(value);
    const entries = Object.entries(value).filter(([name]) => name !== "rows");
    return Object.fromEntries(entries.map(([name, inner]) => [name, fetch(inner)]));
  };
  const arrays = fetch(scores);
  tf.dispose(scores);
  return arrays;
}

/** The offsets of `count` runs of one length. */
export function evenly(count: number, length: number): Int32Array {
  return Int32Array.from({ length: count + 1 }, (_, at) => at * length);
}
