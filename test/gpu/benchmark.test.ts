/** The benchmark's own code, without its peers or its clocks. */

import { expect, test } from "vitest";
import { countShipped } from "../../bench/gpu/dispatches.js";
import { openWebgpu } from "../../bench/gpu/webgpu.js";
import { randomLogits } from "../../bench/logits.js";
import { summarizeLogits } from "../../src/builtins/logits.js";
import { RECIPES } from "../library/shipped.js";
import { expectClose } from "../support/scoring.js";

test("the benchmark scores logits on a webgpu device", async () => {
  const gpuBackend = await openWebgpu();
  const tile = randomLogits(1);
  const { entropy, top1, top2 } = summarizeLogits(tile);
  const deviceLogits = await gpuBackend.uploadLogits(tile, 2);
  expectClose(
    await deviceLogits.score().finally(deviceLogits.dispose),
    [entropy, top1, top2].map((value) => [value, value]),
  );
});

test.each(RECIPES)("%s takes at most 8 dispatches, unless it has `by`", async (name) => {
  const { dispatches, newBuffers, hasBy } = await countShipped(await openWebgpu(), name);
  expect(dispatches).toBeGreaterThan(0);
  if (!hasBy) expect(dispatches).toBeLessThanOrEqual(8);
  expect(newBuffers).toBe(0);
});
