/** Whole searches, through the built command. */

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { meanOrZero } from "../../src/experiment/means.js";
import { search } from "../../src/search/index.js";
import { node, rewardc } from "../support/command.js";
import { folderWith } from "../support/scoring.js";
import { EVALUATE, flagsOf, isAlive, linesOf, resultsIn, trainerWith } from "./support.js";

const SMALL = { rounds: 2, candidates: 4, finalists: 2, "fresh-seeds": 1 };
const TINY = { strategy: "random", rounds: 1, candidates: 4, finalists: 1, "fresh-seeds": 1 };

function searched(flags: string[], files: Record<string, string> = {}) {
  const cwd = folderWith({ "trainer.mjs": trainerWith(), ...files });
  const ended = rewardc(["search", "--out", "out", ...flags], { cwd });
  const [candidates, calls] = [linesOf(cwd, "out/candidates.jsonl"), linesOf(cwd, "calls.jsonl")];
  const summary = () => JSON.parse(resultsIn(join(cwd, "out"))["summary.json"]);
  return { ...ended, cwd, candidates, calls, summary };
}

const troubled = (trouble: string, options: Parameters<typeof flagsOf>[0] = {}) =>
  searched([...EVALUATE, ...flagsOf({ ...TINY, ...options })], {
    "trainer.mjs": trainerWith(trouble),
  });

test("a search in the household writes a recipe that passes the tools, and is a run of `train`", () => {
  const flags = ["--env", "household", ...flagsOf({ ...SMALL, steps: 25 })];
  const { cwd, status, stdout, stderr, candidates, summary } = searched(flags);
  expect(status, stderr).toBe(0);
  expect(rewardc(["check", "out"], { cwd }).status).toBe(0);
  expect(rewardc(["fmt", "--check", "out"], { cwd }).status).toBe(0);
  expect(stderr.trimEnd().split("\n")).toHaveLength(3);
  expect(stdout).toMatch(/reward found =.*the winner.*outcome only.*mean of the primitives/s);
  expect(summary().format).toBe(1);
  expect(Object.keys(summary().success)).toEqual(["validation", "L0", "L1", "L2"]);
  expect(candidates.map(({ round }) => round)).toEqual([1, 1, 1, 1, 2, 2, 2, 2]);

  const { source, trial, score } = candidates.toSorted((a, b) => b.score - a.score)[0];
  const again = ["a.reward", "--env", "household", "--steps", "25", "--seed", trial.split("-")[1]];
  const trained = rewardc(["train", ...again], { cwd: folderWith({ "a.reward": source }) });
  expect(score).toBeGreaterThan(0);
  expect(trained.stdout).toMatch(new RegExp(`validation +${(100 * score).toFixed(1)}%`));

  const alone = searched([...flags, "--workers", "1"]);
  expect(resultsIn(join(alone.cwd, "out"))).toEqual(resultsIn(join(cwd, "out")));
});

test("the gate and equal graphs cost no training, and fresh seeds choose the winner", () => {
  const base = "input won: episode bool input tidy: episode bool goal = won";
  const options = { rounds: 5, candidates: 6, finalists: 3, "fresh-seeds": 2, from: "base.reward" };
  const { calls, candidates, summary } = searched([...EVALUATE, ...flagsOf(options)], {
    "base.reward": base,
    // Short formulas pay, so that the optimizer comes to repeat itself.
    "trainer.mjs": trainerWith(`score = score / 100 + 30 / source.split("found")[1].length;
      fs.appendFileSync("scores.jsonl", JSON.stringify({ ...call, score }) + "\\n");`),
  });
  const refused = candidates.filter(({ status }) => status === "refused");
  expect(refused).toEqual(candidates.filter(({ structure }) => structure !== "stable"));
  expect(refused.length).toBeGreaterThan(0);
  for (const found of refused) {
    expect(found).toMatchObject({
      trained: false,
      score: 0,
      reason: expect.stringMatching(/^\w+: /),
    });
  }

  const trained = candidates.filter((found) => found.trained);
  const repeats = candidates.filter((found) => !found.trained && found.status === "scored");
  expect(repeats.length).toBeGreaterThan(0);
  for (const { trial, score } of repeats) {
    expect(trained.filter((found) => found.trial === trial)).toMatchObject([{ score }]);
  }

  const inRounds = calls.slice(0, trained.length);
  const [finals, tests] = [
    calls.slice(trained.length, trained.length + 6),
    calls.slice(trained.length + 6),
  ];
  const sourcesOf = (found) => [...new Set(found.map(({ source }) => source))].sort();
  const best = trained.toSorted((a, b) => b.score - a.score).slice(0, 3);
  expect(sourcesOf(inRounds)).toEqual(sourcesOf(trained));
  expect(sourcesOf(finals)).toEqual(sourcesOf(best));
  expect(calls.filter(({ split }) => split === "test")).toEqual(tests);
  expect(new Set(calls.map(({ seed }) => seed)).size).toBe(1 + 2 + 2);
  expect(summary().trials).toBe(calls.length);

  const scores = linesOf(dirname(calls[0].out), "../../../scores.jsonl");
  const meanAmong = (found, wanted) =>
    meanOrZero(
      scores
        .filter(({ pid, source }) => source === wanted && found.some((call) => call.pid === pid))
        .map(({ score }) => score),
    );
  const [winner] = sourcesOf(finals).sort((a, b) => meanAmong(finals, b) - meanAmong(finals, a));
  expect(summary().best).toBe(winner);
  expect(summary().success.test).toBeCloseTo(meanAmong(tests, winner), 12);
});

test("a round's luckiest candidate does not win on that alone", () => {
  const { candidates, summary } = troubled(
    `const isInRound = call.seed === (earlier[0] ?? call).seed;
     score = isInRound ? source.length : 1000 - source.length;`,
    { finalists: 9, candidates: 5 },
  );
  const scored = candidates.filter(({ trained }) => trained).sort((a, b) => a.score - b.score);
  expect(scored.at(-1).score).toBeGreaterThan(scored[0].score);
  expect(summary().best).toBe(scored[0].source);
});

describe("derl-pop", () => {
  test("starts each round from the best of the last, and trains its baselines as long", () => {
    const { calls, candidates } = troubled("", {
      ...SMALL,
      strategy: "derl-pop",
      rounds: 3,
      finalists: 1,
    });
    const trialOf = (folder) => folder && basename(dirname(folder));
    const startOf = (trial) => trialOf(calls.find(({ out }) => trialOf(out) === trial).start);
    const bestOf = (number) =>
      candidates.filter(({ round }) => round === number).sort((a, b) => b.score - a.score)[0];
    for (const { round, trial } of candidates.filter(({ trained }) => trained)) {
      expect(startOf(trial)).toBe(bestOf(round - 1)?.trial);
    }
    const legsOf = (trial) => (trial ? 1 + legsOf(startOf(trial)) : 0);
    const tests = calls.filter(({ split }) => split === "test");
    expect(tests.map(({ out }) => legsOf(trialOf(out)))).toEqual([3, 3, 3]);
  });

  test("hands a policy's bytes on", () => {
    const { summary } = searched(
      flagsOf({
        ...TINY,
        strategy: "derl-pop",
        rounds: 3,
        steps: 2,
        env: "./world.mjs",
        policy: "./policy.mjs",
      }),
      {
        "world.mjs": `export default { splits: { train: [0], validation: [1, 2, 3, 4, 5, 6, 7, 8] }, maxSteps: 1,
          reset: (task) => ({ instruction: "", observation: "", commands: ["a"],
            step: (action) => ({ observation: "", commands: [], done: true, success: action >= task, progress: 0 }) }) }`,
        "policy.mjs": `export default class { abilities = []; updates = 0;
          act(all) { return all.map(() => ({ action: String(this.updates) })); }
          update() { this.updates++; }
          save() { return Uint8Array.of(this.updates); }
          load(bytes) { [this.updates] = bytes; } }`,
      },
    );
    expect(summary().success).toEqual({ validation: 6 / 8 });
    expect(summary().baselines.outcome).toEqual({ validation: 6 / 8 });
  });
});

test("an admitted recipe that turns out not finite scores 0, with its reason", () => {
  const { candidates } = searched(
    [
      "--env",
      "household",
      ...flagsOf({ ...TINY, gate: "none", steps: 1, candidates: 12, from: "a.reward" }),
    ],
    { "a.reward": "use agent goal = agent.success primitive odd = log(agent.late)" },
  );
  const broken = candidates.filter(({ status }) => status === "not_finite");
  expect(broken.length).toBeGreaterThan(0);
  for (const found of broken) {
    expect(found).toMatchObject({
      structure: "invalid",
      score: 0,
      reason: expect.stringContaining("`found` is"),
    });
  }
});

describe("a trial", () => {
  const FIRST = "if (source === (earlier[0] ?? call).source)";

  test.each([
    ["crashes", 'throw new Error("out of memory")', /ended with status 1: Error: out of memory/],
    ["hangs", "for (;;);", /did not end within 4 s/],
    ["prints no score last", 'score = "42\\nat a loss"', /last line is "at a loss"/],
  ])("that %s is tried again, and then has failed", (_, trouble, reason) => {
    const options = { timeout: 4, retries: 1, workers: 1 };
    const { calls, candidates, stderr, status } = troubled(`${FIRST} ${trouble}`, options);
    const attempts = calls.filter(({ source }) => source === calls[0].source);
    expect([status, attempts.length]).toEqual([0, 2]);
    expect(candidates.filter((found) => found.status === "failed")).toMatchObject([
      {
        source: calls[0].source,
        trained: true,
        score: null,
        reason: expect.stringMatching(reason),
      },
    ]);
    expect(stderr).toMatch(/is tried again.*has failed/s);
    expect(attempts.filter(({ pid }) => isAlive(pid))).toEqual([]);
  });

  test("that loses its worker once ends as if it had not", () => {
    const world = `import doors from "./doors.mjs"; import fs from "node:fs";
      export default { ...doors, reset(task) {
        console.log("{ chatter");
        if (fs.existsSync("doom")) { fs.rmSync("doom"); process.kill(process.pid, "SIGKILL"); }
        return doors.reset(task);
      } };`;
    const files = {
      "doors.mjs": readFileSync("examples/doors.js", "utf8"),
      "world.mjs": world,
      "a.reward": "use agent goal = agent.success primitive long = episode.steps > 1",
    };
    const flags = flagsOf({ ...TINY, env: "./world.mjs", from: "a.reward", steps: 9, workers: 1 });
    const [calm, struck] = [searched(flags, files), searched(flags, { ...files, doom: "" })];
    expect(struck.stderr).toContain("tried again, because its process was killed by SIGKILL");
    expect(resultsIn(join(struck.cwd, "out"))).toEqual(resultsIn(join(calm.cwd, "out")));
  });

  test("that always fails ends the search early, and is tried again once mended", () => {
    const flags = { rounds: 3, candidates: 6, retries: 0 };
    const { cwd, status, stderr, candidates } = troubled(
      'if (!fs.existsSync("mended")) process.exit(3)',
      flags,
    );
    expect([status, candidates.length]).toEqual([1, 6]);
    expect(stderr).toMatch(/error\[search\]: every trial so far has failed.*status 3/s);
    expect(readdirSync(join(cwd, "out"))).not.toContain("best.reward");

    node(["-e", 'require("fs").writeFileSync("mended", "")'], { cwd });
    expect(rewardc(["search", ...EVALUATE, "--out", "out", "--resume"], { cwd }).status).toBe(0);
    expect(linesOf(cwd, "out/candidates.jsonl").map(({ status }) => status)).not.toContain(
      "failed",
    );
  });
});

test("a winner whose test failed is tested again, and a changed command is told of", () => {
  const { cwd, stderr } = troubled(
    'if (call.split === "test" && earlier.at(-1).split !== "test") process.exit(1)',
    { retries: 0, workers: 1 },
  );
  expect(stderr).toMatch(/1 of 1 tests of the winner failed.*could not be trained/s);
  const resumed = rewardc(["search", "--evaluate", "echo 7", "--out", "out", "--resume"], { cwd });
  expect(resumed.stdout).toMatch(/the winner +7\n/);
  expect(resumed.stderr).toContain("the command or the graders have changed");
});

test("among negative scores, a finalist that is not finite does not win with its 0", () => {
  const { summary, calls } = troubled(
    'score = source === earlier[0]?.source && call.seed !== earlier[0].seed ? "not_finite" : -2',
    { finalists: 4, workers: 1 },
  );
  expect(summary().best).not.toBe(calls[0].source);
  expect(summary().success.test).toBe(-2);
});

test("where the gate refuses all, it says why", () => {
  const { stderr, summary } = searched([...EVALUATE, ...flagsOf({ ...TINY, from: "a.reward" })], {
    "a.reward": "use agent goal = agent.success reward r = agent.late require total > 100",
  });
  expect([summary().winner, stderr]).toEqual([null, expect.stringContaining("most often: ")]);
});

test("a signal that the user's environment lacks ends the search at once", () => {
  const env = resolve("examples/doors.js");
  const { status, stderr } = searched(flagsOf({ ...TINY, env }));
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error.*reads `progress`.*--from/s)]);
});

test("--from brings the user's modules, and holds the winner against their recipe", () => {
  const { cwd, summary, calls } = searched(
    [...EVALUATE, ...flagsOf({ ...TINY, from: "it's $HOME/a.reward" })],
    {
      "it's $HOME/a.reward": `use "../lib.reward" as lib goal = lib.won # </pre><script>
      reward r = lib.won + 0.3 * lib.tidy`,
      "lib.reward": "input won: episode bool input tidy: episode bool",
    },
  );
  expect(Object.keys(summary().baselines)).toEqual(["outcome", "mean", "given"]);
  const recipes = ["out/best.reward", join(calls[0].out, "../recipe.reward")];
  expect(rewardc(["check", ...recipes], { cwd }).status).toBe(0);
  expect(resultsIn(join(cwd, "out"))["report.html"].match(/<\/?script/g)).toHaveLength(2);
});

test("the library leaves a caller's TensorFlow.js alone", () => {
  const program = `import * as tf from "@tensorflow/tfjs-core";
    import { search } from "${pathToFileURL(resolve("dist/lib/search.js"))}";
    const options = { rounds: 1, candidates: 2, steps: 1, finalists: 1, freshSeeds: 1 };
    const { success } = await search({ env: "household", ...options });
    console.log(Object.keys(success).length, tf.engine().backendNames(), tf.env().getBool("PROD"));`;
  const { stdout, stderr } = node(["--input-type=module"], { input: program });
  expect([stdout, stderr]).toEqual(["4 [] false\n", ""]);
});

test.each([
  [[], 2, /needs --env or --evaluate/],
  [["--env", "household", ...EVALUATE], 2, /--env cannot go with --evaluate/],
  [["--env", "household", "--address", "a:1"], 2, /only for the executor ray/],
  [["--env", "housheold"], 1, /did you mean `household`/],
  [["--env", "./gone.js"], 1, /cannot load .\/gone.js/],
  [["--env", "household", "--from", "a.reward"], 1, /reads `style`.*a.reward:2:1/s],
])("%j is refused before anything is written", (flags, expected, message) => {
  const { status, stderr, cwd } = searched(flags, {
    "a.reward": "use agent goal = agent.success\ninput style: episode number",
  });
  expect([status, stderr]).toEqual([expected, expect.stringMatching(message)]);
  expect(readdirSync(cwd, { recursive: true }).filter((name) => /^out./.test(name))).toEqual([]);
});

test.each([
  [{ round: 3 }, /did you mean `rounds`/],
  [{ candidates: 0 }, /whole number from 1/],
  [{ gate: "open" }, /should be "stable", "valid" or "none"/],
  [{ timeout: -1 }, /number above 0/],
  [{ env: {} }, /should be a text/],
  [{ signal: new AbortController() }, /should be an AbortSignal/],
  [{ resume: true }, /`resume` needs `out`/],
  [{ signal: AbortSignal.abort(), strategy: "random" }, /was stopped/],
])("the library refuses %j", (options, message) =>
  expect(search({ env: "household", ...options } as never)).rejects.toThrow(message),
);
