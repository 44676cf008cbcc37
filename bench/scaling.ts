/** How the time grows with ten times the input, and what hostile input costs. */

import { readFileSync } from "node:fs";
import { compile, type Batch, type Recipe } from "rewardc";
import { Random } from "../test/support/random.js";
import { agentBatch, agentRecipe } from "./agent.js";
import { median, printTable, interleave, timerOf } from "./measure.js";

type Work = () => unknown;

const shipped = (name: string) => compile(readFileSync(`recipes/${name}.reward`, "utf8"));

const PARAGRAPH =
  "Step 2: she has 16 - 3 = 13 eggs left, and sells each for $2, so $\\frac{26}{1}$ in all.\n";

async function cases(batches: Batch[]): Promise<Record<string, (scale: number) => Work>> {
  const random = new Random(3);
  const [agent, math, gigpo] = [
    await agentRecipe(),
    await shipped("derl_math"),
    await shipped("gigpo"),
  ];
  const tokenwise = (advantage: string): Promise<Recipe> =>
    compile(`
      input logprob: token number
      reward penalty = -0.01 * exp(logprob)
      let credit = whiten(discounted(token_total, 0.99))
      advantage = ${advantage}`);
  const [byToken, byEpisode] = [
    await tokenwise("credit"),
    await tokenwise("mean(credit per episode)"),
  ];

  const tokens = (recipe: Recipe, scale: number): Work => {
    const batch = recipe.batch({ tokens: random.many(257, (step) => step * 4000 * scale) });
    (batch.columns.logprob as Float64Array).fill(-1);
    batches.push(batch);
    return () => recipe.score(batch);
  };
  const columns = (episodes: number, stretch: number): Work => {
    const { batch } = agentBatch(agent, episodes, stretch);
    batches.push(batch);
    return () => agent.score(batch);
  };
  const objects = (count: number, length: number): Work => {
    const step = () => ({ observation: `room ${random.whole(0, length)}` });
    const episodes = random.many(count, (at) => ({
      group: at >> 3,
      success: random.chance(0.5),
      steps: random.many(length, step),
    }));
    return () => gigpo.score(episodes);
  };

  return {
    "episodes, as columns": (scale) => columns(65_536 * scale, 1),
    "steps, as columns": (scale) => columns(65_536, scale),
    "tokens, as columns": (scale) => tokens(byEpisode, scale),
    "tokens, with a result for each": (scale) => tokens(byToken, scale),
    "episodes, as objects": (scale) => objects(4000 * scale, 10),
    "steps, as objects": (scale) => objects(4000, 10 * scale),
    text: (scale) => {
      const episodes = random.many(64, (at) => ({
        completion: `${PARAGRAPH.repeat(200 * scale)}${at}`,
        answer: "26",
      }));
      return () => math.score(episodes);
    },
  };
}

export async function scaling(): Promise<void> {
  const batches: Batch[] = [];
  const rows = [];
  for (const [name, make] of Object.entries(await cases(batches))) {
    const [small, large] = [timerOf(make(1)), timerOf(make(10))];
    await small(10);
    await large(2);
    const [once, tenfold] = (await interleave({ small, large }, 3, 5)).values();
    rows.push([name, once!.toFixed(1), tenfold!.toFixed(1), (tenfold! / once!).toFixed(1)]);
    for (const batch of batches.splice(0)) batch.dispose();
  }
  printTable("scaling: ten times the input", ["", "ms", "ms at 10×", "ratio"], rows);
}

export async function hostile(): Promise<void> {
  const megabyte = (text: string): string => text.repeat(2 ** 20 / text.length);
  const math = await shipped("derl_math");
  const pattern = await compile('input t: episode text reward r = count_matches(t, "(a+)+$")');
  const grade = (completion: string) => () => math.score([{ completion, answer: "1" }]);
  const refused = (source: string) => () =>
    compile(source).then(
      () => Promise.reject(new Error("This recipe should have been refused.")),
      () => undefined,
    );
  const doubling = Array.from({ length: 60 }, (_, n) => `fn f${n + 1}(x) = f${n}(x) + f${n}(x)`);

  const works: Record<string, Work> = {
    "1 MB of { in a completion": grade(megabyte("{")),
    "1 MB of \\boxed{ in a completion": grade(megabyte("\\boxed{")),
    "\\boxed{9^9^9^9}": grade("\\boxed{9^9^9^9}"),
    "(a+)+$ over 1 MB": () => pattern.score([{ t: `${megabyte("a")}b` }]),
    "a recipe of 999,000 (": refused(`reward r = ${"(".repeat(999_000)}`),
    "a recipe of 999,000 {": refused("{".repeat(999_000)),
    "a recipe that doubles 60 times": refused(
      `fn f0(x) = x ${doubling.join("\n")} reward r = f60(1)`,
    ),
  };
  const rows = [];
  for (const [name, work] of Object.entries(works)) {
    rows.push([name, median(await timerOf(work)(5)).toFixed(1)]);
  }
  printTable("hostile input", ["", "ms"], rows);
}
