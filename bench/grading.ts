/** Benchmarks `math.correct` in Node and in Python, against Math-Verify. */

import { compile } from "rewardc";
import { loadSpecification } from "../src/api/program.js";
import { toPython } from "../src/api/python.js";
import { readDataLines } from "../test/data/published.js";
import { printComparison, interleave, READING, timerOf, timersOf } from "./measure.js";
import { withPeers } from "./python.js";

interface Solution {
  completion: string;
  answer: string;
  is_correct: boolean;
}

const SETS = [
  { file: "gsm8k-model-solutions/rollouts.jsonl", isBare: false },
  { file: "processbench/math.jsonl", isBare: true },
];

const RECIPE = "use math reward correct = math.correct advantage = total";
const IN_PYTHON = "rewardc in Python";

/** Two graders may judge an odd answer differently, but no more than this share. */
const MAX_DISAGREEMENT = 0.02;

export async function grading(): Promise<void> {
  const recipe = await compile(RECIPE);
  const written = toPython(loadSpecification({ path: "grading.reward", text: RECIPE }));
  for (const { file, isBare } of SETS) {
    const solutions = readDataLines<Solution>(file);
    const agreeing = (verdicts: ArrayLike<number>, others: ArrayLike<number>): number =>
      solutions.filter((_, at) => verdicts[at] === others[at]).length;
    const labels = solutions.map(({ is_correct }) => Number(is_correct));

    const ours = timerOf(() => recipe.score(solutions));
    const bytes = Buffer.alloc(2 ** 20);
    const reading = timerOf(() =>
      solutions.forEach(({ completion, answer }) => bytes.write(completion) + bytes.write(answer)),
    );
    await Promise.all([ours(30), reading(30)]);

    const files = { solutions: JSON.stringify(solutions), "reward.py": written };
    await withPeers("grading", files, isBare, async (peers) => {
      const [{ total }, theirs] = [
        await recipe.score(solutions),
        await peers.result("Math-Verify"),
      ];
      if (agreeing(total, theirs) < (1 - MAX_DISAGREEMENT) * solutions.length) {
        throw new Error(`The graders agree on only ${agreeing(total, theirs)} solutions.`);
      }
      if (agreeing(total, await peers.result(IN_PYTHON)) < solutions.length) {
        throw new Error("The grader gives other verdicts in Python than in Node.");
      }
      const tenRuns = (timer: typeof ours) => () => timer(10);
      const timers = timersOf(peers);
      const medians = await interleave(
        {
          rewardc: tenRuns(ours),
          ...timers,
          [IN_PYTHON]: tenRuns(timers[IN_PYTHON]!),
          [READING]: tenRuns(reading),
        },
        3,
        1,
      );
      printComparison(`grading: ${solutions.length} solutions of ${file}`, medians);
      const speedup = medians.get("Math-Verify")! / medians.get(IN_PYTHON)!;
      console.log(`In Python it is ${speedup.toFixed(2)} times as fast.`);
      console.log(
        `Labels met: rewardc ${agreeing(total, labels)}, Math-Verify ${agreeing(theirs, labels)}.`,
      );
    });
  }
}
