/** A recipe and its batches are used again and again, and nothing of one call shows in the next. */

import { describe, test } from "vitest";
import { compile, type Row } from "../../src/api/index.js";
import { offsetsOf } from "../../src/runtime/columns/shape.js";
import { Random } from "../support/random.js";
import { expectClose, refusal } from "../support/scoring.js";
import { GPU_BACKENDS, type BackendName } from "./backends.js";

const RECIPE = `
  use agent
  input bonus: episode number?
  input logits: token logits
  param scale = 1
  reward outcome = agent.success
  reward progress = scale * ramp(0, 10) * agent.progress
  reward extra = default(bonus, 0) - 0.01 * episode.tokens
  metric doubt = mean(entropy(logits) per episode)
  metric best = chars(last(agent.action per episode where agent.progress > 0.5))
  advantage = dr_grpo(total)`;

async function session(backend: BackendName) {
  const recipe = await compile(RECIPE, { backend });
  const random = new Random(4);
  const open = (episodes: number) => {
    const steps = offsetsOf(random.many(episodes, () => random.whole(0, 5)));
    const tokens = offsetsOf(random.many(steps.at(-1)!, () => random.whole(0, 3)));
    const batch = recipe.batch({ groups: [0, 2, episodes], steps, tokens, vocabulary: 6 });
    const draw = (name: string, value: () => unknown) =>
      batch.columns[name].forEach((_, at, column) => (column[at] = value()));
    const fill = () => {
      draw("success", () => random.whole(0, 1));
      draw("progress", () => random.whole(0, 8) / 8);
      draw("action", () => random.pick(["go", "open", ""]));
      draw("logits", () => random.normal());
    };
    fill();
    return { batch, draw, fill };
  };
  return { recipe, open };
}

type Story = (opened: Awaited<ReturnType<typeof session>>) => Promise<{ rows(): Row[] }[]>;

/**
 * Each scenario reads its scores at the very end, so that any overwriting by a later call would
 * show.
 */
const SCENARIOS: Record<string, Story> = {
  async "a batch is filled again"({ recipe, open }) {
    const { batch, draw, fill } = open(9);
    const scores = [];
    for (const change of [
      fill,
      () => draw("bonus", () => 2),
      fill,
      () => draw("bonus", () => NaN),
    ]) {
      change();
      scores.push(await recipe.score(batch, { step: 10 }));
    }
    batch.dispose();
    return scores;
  },

  async "params and the step change"({ recipe, open }) {
    const { batch } = open(9);
    const scores = [];
    for (const [step, scale] of [0, 3, 3, 20].map((step, at) => [step, at - 0.5])) {
      scores.push(await recipe.score(batch, { step, params: { scale } }));
    }
    scores.push(await recipe.score(batch, { step: 20 }));
    batch.dispose();
    return scores;
  },

  async "batches of other sizes follow"({ recipe, open }) {
    const scores = [];
    for (const episodes of [40, 3, 700, 39, 3]) {
      const { batch, draw } = open(episodes);
      if (episodes > 39) draw("bonus", () => 5);
      scores.push(await recipe.score(batch, { step: 5 }));
      batch.dispose();
    }
    return scores;
  },

  async "calls overlap, and their batches are disposed meanwhile"({ recipe, open }) {
    const batches = [open(20).batch, open(21).batch];
    const calls = [2, 4, 8].flatMap((step) =>
      batches.map((batch) => recipe.score(batch, { step })),
    );
    for (const batch of batches) batch.dispose();
    return Promise.all(calls);
  },

  async "a refused batch is mended"({ recipe, open }) {
    const { batch, draw, fill } = open(9);
    draw("progress", () => 7);
    await refusal(recipe.score(batch, { step: 5 }));
    fill();
    return [await recipe.score(batch, { step: 5 }).finally(() => batch.dispose())];
  },
};

describe.each(GPU_BACKENDS)("%s", (backend) => {
  test.each(Object.entries(SCENARIOS))("%s", async (_, scenario) => {
    const rowsOn = async (name: BackendName) =>
      (await scenario(await session(name))).map((scores) => scores.rows());
    expectClose(await rowsOn(backend), await rowsOn("reference"));
  });
});
