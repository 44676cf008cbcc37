import { expect, test } from "vitest";
import { loadProgram } from "../../src/api/program.js";
import { makeRecipe } from "../../src/api/recipe.js";
import type { Program } from "../../src/compiler/program.js";
import { RewardError } from "../../src/parser/diagnostic.js";
import type { Backend } from "../../src/runtime/backend.js";
import { Limiter } from "../../src/runtime/limiter.js";
import { referenceBackend } from "../../src/runtime/reference/backend.js";
import { wasmBackend } from "../../src/runtime/wasm/backend.js";
import { Crew } from "../../src/runtime/wasm/crew.js";
import { randomEpisodes, randomRecipe } from "../support/random-recipes.js";
import { Random } from "../support/random.js";
import { differences } from "../support/scoring.js";

const CASES = Number(process.env.REWARDC_CASES ?? 600);
const TIGHT = { absolute: 1e-8, relative: 1e-8 };

/** Every group is a tile of its own, and every stage is offered to the workers. */
const threaded = wasmBackend({ threads: 3, tileSize: 1, workForThreads: 0 });

async function outcome(program: Program, backend: Backend, episodes: object[]) {
  try {
    const recipe = makeRecipe(program, backend, { functions: {}, limiter: new Limiter(1) });
    return (await recipe.score(episodes)).rows();
  } catch (thrown) {
    if (!(thrown instanceof RewardError)) throw thrown;
    return { refused: thrown.diagnostics[0].message };
  }
}

/** The reference, with the ops that may round differently off by a few last places. */
function rounding(random: Random): Backend {
  const inexact = ["sum", "mean", "std", "exp", "log", "tanh"];
  return (program, sources) => (shape) => {
    const workspace = referenceBackend(program, sources)(shape);
    const run = (texts, compute) =>
      workspace.run(texts, (node, operands) => {
        const column = compute(node, operands);
        const rounds =
          (node.op === "reduce" && inexact.includes(node.reducer)) ||
          (node.op === "arithmetic" && inexact.includes(node.name));
        return rounds
          ? column.map((x) => x + 4e-16 * random.whole(-2, 2) * (Math.abs(x) + 1))
          : column;
      });
    return { ...workspace, run };
  };
}

/** Whether rounding alone changes the reference at the very places where the two differ. */
async function isTie(program: Program, episodes: object[], expected: unknown, found: string[]) {
  const placeOf = (difference: string) => difference.split(":")[0];
  const unexplained = new Set(found.map(placeOf));
  for (let seed = 0; seed < 30 && unexplained.size > 0; seed++) {
    const shaken = await outcome(program, rounding(new Random(seed)), episodes);
    for (const difference of differences(shaken, expected, TIGHT)) {
      unexplained.delete(placeOf(difference));
    }
  }
  return unexplained.size === 0;
}

test(
  "wasm on threads equals the reference on random recipes",
  { timeout: CASES * 200 },
  async () => {
    let [ties, refused] = [0, 0];
    for (let seed = 0; seed < CASES; seed++) {
      const random = new Random(seed);
      const text = randomRecipe(random);
      const episodes = randomEpisodes(random, seed % 20 === 0 ? 400 : random.whole(1, 16));
      const program = loadProgram({ path: "random.reward", text });

      const expected = await outcome(program, referenceBackend, episodes);
      const found = differences(await outcome(program, threaded, episodes), expected, TIGHT);
      if ("refused" in expected) refused++;
      if (found.length > 0 && (await isTie(program, episodes, expected, found))) ties++;
      else {
        expect(
          found.slice(0, 5),
          `seed ${seed}:\n${text.slice(text.indexOf("param q"))}\n`,
        ).toEqual([]);
      }
    }

    if (process.env.REWARDC_CASES) console.log({ cases: CASES, ties, refused });
    expect(ties).toBeLessThan(0.02 * CASES);
    expect(refused).toBeLessThan(0.15 * CASES);
    expect(Crew.tilesDoneByWorkers).toBeGreaterThan(0);
  },
);
