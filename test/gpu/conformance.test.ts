import { createRequire } from "node:module";
import { describe, expect, test } from "vitest";
import { findPackage } from "../../src/runtime/backends/optional.js";
import { testConformance } from "../conformance/suite.js";
import { score } from "../support/scoring.js";
import { GPU_BACKENDS } from "./backends.js";

describe.each(GPU_BACKENDS)("%s", testConformance);

test("tfjs runs its kernels through the native binding", async () => {
  const run = () =>
    score("input x: episode number reward r = tanh(x)", [{ x: 1 }], { backend: "tfjs" });
  await run();

  const require = createRequire(import.meta.url);
  const path = findPackage("@tensorflow/tfjs-node-gpu")!;
  expect(require.cache[path], "The back end has to load the package itself.").toBeDefined();
  const tf = require(path);
  expect(tf.getBackend()).toBe("tensorflow");

  const native = tf.backend();
  const { binding } = native;
  let calls = 0;
  native.binding = Object.create(binding, {
    executeOp: { value: (...args) => (calls++, binding.executeOp(...args)) },
  });
  await run().finally(() => (native.binding = binding));
  expect(calls).toBeGreaterThan(0);
});
