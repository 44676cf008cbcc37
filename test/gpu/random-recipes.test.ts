import { describe, expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { GPU_BACKENDS } from "./backends.js";
import { MAX_LEFT_OUT, tryRandomRecipes } from "./random-trial.js";

const CASES = Number(process.env.REWARDC_CASES ?? 100);

describe.each(GPU_BACKENDS)("%s", (backend) => {
  test("equals the reference on random recipes", { timeout: CASES * 5000 }, async () => {
    const { failures, leftOut } = await tryRandomRecipes(
      (source) => compile(source, { backend }),
      CASES,
    );
    if (process.env.REWARDC_CASES) console.log({ cases: CASES, failed: failures.length, leftOut });
    expect(failures.slice(0, 5).join("\n\n")).toBe("");
    expect(leftOut.rounding + leftOut.tie).toBeLessThanOrEqual(MAX_LEFT_OUT * CASES);
  });
});
