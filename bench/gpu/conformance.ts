import { compile } from "rewardc";
import { CASES, type BackendUnderTest } from "../../test/conformance/cases.js";
import { MAX_LEFT_OUT, tryRandomRecipes } from "../../test/gpu/random-trial.js";
import type { GpuBackend } from "./backend.js";

export async function conformance({ options }: GpuBackend): Promise<void> {
  const subject: BackendUnderTest = {
    compile: (source) => compile(source, options),
    score: async (source, episodes, { path, ...settings } = {}) =>
      (await (await compile(source, { ...options, path })).score(episodes, settings)).rows(),
  };
  const failures: string[] = [];
  for (const { name, run } of CASES) {
    await run(subject).catch((thrown) => failures.push(`${name}: ${thrown.message}`));
  }
  console.log(`\nConformance: ${CASES.length - failures.length} of ${CASES.length} cases pass.`);
  if (failures.length > 0) throw new Error(failures.slice(0, 10).join("\n\n"));
}

export async function randomRecipes({ options, isSoftware }: GpuBackend): Promise<void> {
  const cases = Number(process.env.REWARDC_CASES ?? (isSoftware ? 20 : 100));
  const { failures, leftOut } = await tryRandomRecipes((text) => compile(text, options), cases);
  const excused = leftOut.rounding + leftOut.tie;
  console.log(
    `Random recipes: ${cases - excused - failures.length} of ${cases} pass. ` +
      `Left out: ${leftOut.rounding} for rounding to 32 bits, and ${leftOut.tie} for a tie.`,
  );
  if (failures.length > 0) throw new Error(failures.slice(0, 5).join("\n\n"));
  if (excused > MAX_LEFT_OUT * cases) throw new Error("Too many are left out.");
}
