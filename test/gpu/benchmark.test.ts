/** The benchmark's own code, without its peers or its clocks. */

import { expect, test } from "vitest";
import { countShipped } from "../../bench/gpu/dispatches.js";
import { openWebgpu } from "../../bench/gpu/webgpu.js";
import { randomLogits } from "../../bench/logits.js";
import { summarizeLogits } from "../../src/runtime/logits.js";
import { expectClose } from "../support/scoring.js";

test("the benchmark scores logits on a webgpu device, and counts dispatches", async () => {
  const contestant = await openWebgpu();
  const tile = randomLogits(1);
  const { entropy, top1, top2 } = summarizeLogits(tile);
  const held = await contestant.holdLogits(tile, 2);
  expectClose(
    await held.score().finally(held.dispose),
    [entropy, top1, top2].map((value) => [value, value]),
  );
  expect((await countShipped(contestant, "selaur")).dispatches).toBeGreaterThan(1);
});
