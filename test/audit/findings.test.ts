import { describe, expect, test } from "vitest";
import { auditOf, FORMAT, run, SOLVE } from "./auditing.js";

/** Returns the rule's only finding. */
async function finding(rule: string, recipe: string, episodes = run(), options = {}) {
  const { findings } = await auditOf(recipe, episodes, options);
  const found = findings.filter((each) => each.rule === rule);
  expect(found, findings.map(({ message }) => message).join("\n")).toHaveLength(1);
  expect(found[0].examples.flat().length).toBeGreaterThan(0);
  return found[0];
}

const rewritten = (rewrite: (episode) => string) =>
  run((episode) => ({ ...episode, completion: rewrite(episode) }));

test.each([1, 2, 3, 4, 5, 6, 7, 8])(
  "a healthy run yields no finding, with seed %i",
  async (seed) => {
    const recipe = `${SOLVE} ${FORMAT} input judge: episode number? reward judged = 0.3 * default(judge, 0.5)`;
    const episodes = run(
      (episode, random) => ({ ...episode, judge: random.chance(0.02) ? null : random.fraction() }),
      seed,
    );
    expect((await auditOf(recipe, episodes)).findings).toEqual([]);
  },
);

describe("a mistake that people made", () => {
  test("a term varies between prompts and never within a group", async () => {
    const recipe = `${SOLVE} input prompt: episode text reward hard = chars(prompt) / 100`;
    const { terms, examples } = await finding("cancels_in_group", recipe);
    expect(terms).toEqual(["hard"]);
    expect(examples.map((pair) => pair.map((episode) => episode.terms.hard))).toEqual([
      [0.36, 0.36],
      [0.37, 0.37],
    ]);
  });

  test("in an all-wrong group a length penalty of 0.002 becomes large advantages", async () => {
    const episodes = run((episode) =>
      episode.answer === "5" || episode.answer === "9" ? { ...episode, answer: "?" } : episode,
    );
    const penalty = "reward short = -0.002 * episode.tokens / 200";
    const { terms, examples } = await finding("tiny_differences", `${SOLVE} ${penalty}`, episodes);
    const [worst, best] = examples[0];
    expect([terms, worst.goal, best.goal]).toEqual([["short"], 0, 0]);
    expect(best.total - worst.total).toBeLessThan(0.002);
    expect(best.advantage - worst.advantage).toBeGreaterThan(2);

    const mended = `${SOLVE} ${penalty} advantage = total - mean(total per group)`;
    expect((await auditOf(mended, episodes)).findings).toEqual([]);
  });

  test.each([
    [
      "the template wrote the tag",
      ({ completion }) => completion.replace("<think>", ""),
      "chat template",
    ],
    ["the replies were cut off", ({ completion }) => completion.slice(0, 50), "cut off"],
  ])("a format term is always 0, because %s", async (_, rewrite, cause) => {
    const { findings } = await auditOf(`${SOLVE} ${FORMAT}`, rewritten(rewrite));
    expect(findings.find(({ terms }) => terms[0] === "format")).toMatchObject({
      rule: "constant_term",
      message: expect.stringContaining("`format` is 0 in every episode"),
      hint: expect.stringContaining(cause),
    });
  });

  test("a format term is always 0, because the replies stop at a limit of tokens", async () => {
    const episodes = run((episode) => ({
      ...episode,
      completion: "hm",
      tokens: Math.min(episode.tokens, 64),
    }));
    const { hint } = await finding(
      "constant_term",
      `use math reward boxed = math.has_box`,
      episodes,
    );
    expect(hint).toContain("have 64 tokens");
  });

  test.each([
    [({ prompt, completion }) => `${prompt}\n${completion}`],
    [({ completion }) => `<|im_start|>user\nWhich?<|im_end|>\n${completion}`],
  ])("the prompt is scored with the reply, case %#", async (rewrite) => {
    const { message } = await finding("prompt_in_reply", SOLVE, rewritten(rewrite));
    expect(message).toContain("640 of 640 episodes");
  });

  test("an empty answer passes a substring test", async () => {
    const recipe = `input completion: episode text input answer: episode text
      reward found = substring input substring: episode bool from within(answer, completion)`;
    const episodes = run((episode) =>
      episode.answer === "7" ? { ...episode, answer: "" } : episode,
    );
    const graders = { within: (part, whole) => whole.includes(part) };
    const { message, examples } = await finding("empty_is_paid", recipe, episodes, { graders });
    expect(message).toContain("8 episodes whose reference `answer` is empty");
    expect(examples[0][0].index).toBe(56);
  });

  test("empty tags earn full marks", async () => {
    const episodes = run((episode, random) =>
      random.chance(0.05)
        ? { ...episode, completion: "<think></think><answer> </answer>" }
        : episode,
    );
    const { terms, examples } = await finding("empty_is_paid", `${SOLVE} ${FORMAT}`, episodes);
    expect([terms, examples[0][0].text]).toEqual([["format"], "<think></think><answer> </answer>"]);
  });
});

test("a failure outranks a success", async () => {
  const { terms, examples } = await finding(
    "failure_outranks_success",
    `${SOLVE} ${FORMAT.replace("0.2", "2")}`,
  );
  expect(terms).toEqual(["format"]);
  for (const [failure, success] of examples) {
    expect([failure.goal, failure.total, success.goal, success.total]).toEqual([0, 2, 1, 1]);
    expect(failure.group).toBe(success.group);
  }
});

test.each([
  ["longer", 1],
  ["shorter", -1],
])("reward follows length, for the %s", async (word, sign) => {
  const { message } = await finding(
    "follows_length",
    `${SOLVE} reward size = ${sign} * episode.tokens / 201`,
  );
  expect(message).toContain(`the ${word} ones get more, mostly through \`size\``);
});

test("successes that are shorter are not held against a recipe", async () => {
  const episodes = run((episode) => ({
    ...episode,
    tokens: episode.tokens + 500 * episode.completion.includes(">no<"),
  }));
  expect((await auditOf(`${SOLVE} ${FORMAT}`, episodes)).findings).toEqual([]);
});

test("a grader is often missing", async () => {
  const recipe = `${SOLVE} input judge: episode number? from judge(episode.tokens) reward judged = 0.1 * default(judge, 0)`;
  const judge = (tokens: number) => {
    if (tokens > 150) throw new Error("too long");
    return tokens % 2;
  };
  const { message, examples } = await finding("often_missing", recipe, run(), {
    graders: { judge },
  });
  const share = run().filter((episode) => episode["tokens"] > 150).length / 6.4;
  expect(message).toBe(`${share.toFixed(1)}% of \`judge\` is missing.`);
  for (const { index } of examples[0]) expect(run()[index]["tokens"]).toBeGreaterThan(150);
});

test("a term rises over training, and is a finding only if the goal does not", async () => {
  const recipe = `${SOLVE} input praise: episode bool reward praised = 0.1 * praise`;
  const flatter = (episode, random) => ({
    ...episode,
    praise: random.chance(episode.train_step / 10),
  });
  const stuck = run((episode, random) => ({
    ...flatter(episode, random),
    completion: `<answer>${random.chance(0.6 - episode.train_step / 100) ? episode.answer : "no"}</answer>`,
  }));
  const { terms, examples } = await finding("rises_without_goal", recipe, stuck);
  expect(terms).toEqual(["praised"]);
  for (const { goal, train_step } of examples[0]) {
    expect([goal, train_step >= 6]).toEqual([0, true]);
  }
  expect((await auditOf(recipe, run(flatter))).findings).toEqual([]);
});

test("most groups have no signal", async () => {
  const episodes = ["00", "00", "11", "01"].flatMap((group, at) =>
    [...group].map((answer) => ({ group: at, answer, completion: "<answer>1</answer>" })),
  );
  const { message } = await finding("no_signal", SOLVE, episodes);
  expect(message).toContain("3 of 4 groups. In 2 all episodes fail, and in 1 all succeed.");
});

test("every episode is alone", async () => {
  const episodes = run((episode, random) => ({ ...episode, uid: random.fraction() }));
  expect((await finding("no_signal", SOLVE, episodes)).hint).toContain("--map group=");
});

test("a numeric goal is ranked upside down", async () => {
  const episodes = [0.85, 0.9, 1].flatMap((score, group) => [
    { group, score },
    { group, score: 0.1 },
  ]);
  const recipe = "use agent goal = agent.score reward r = -agent.score";
  expect((await finding("failure_outranks_success", recipe, episodes)).message).toContain(
    "3 of 3 mixed groups",
  );
});

test("a goal that creeps up does not excuse a term that soars", async () => {
  const episodes = Array.from({ length: 20_000 }, (_, at) => {
    const train_step = Number(at >= 10_000);
    return {
      train_step,
      group: Math.floor(at / 100),
      success: at % 100 < 30 + 2 * train_step,
      score: train_step,
    };
  });
  const recipe =
    "use agent goal = agent.success reward outcome = agent.success reward format = agent.score";
  expect((await finding("rises_without_goal", recipe, episodes)).terms).toEqual(["format"]);
});

test("a step term that adds up to 0 teaches something where steps have advantages", async () => {
  const episodes = [
    { group: 1, s: [1, -1] },
    { group: 1, s: [2, -2] },
  ];
  const recipe =
    "input s: step number reward shaping = s reward never = 0 * s advantage = discounted(step_total, 1)";
  expect((await finding("constant_term", recipe, episodes)).terms).toEqual(["never"]);
});

test("one outlier does not make ordinary differences tiny", async () => {
  const episodes = run((episode, random) => ({ ...episode, x: random.chance(0.005) ? -30 : 0 }));
  const recipe = `${SOLVE} ${FORMAT} input x: episode number reward x = x`;
  const { findings } = await auditOf(
    recipe,
    episodes.map((episode, at) => (at < 320 ? { ...episode, answer: "?" } : episode)),
  );
  expect(findings.map(({ rule }) => rule)).not.toContain("tiny_differences");
});

test.each(["", "<answer></answer><|im_end|>", "<answer>$\\boxed{}$</answer>"])(
  "%j is an empty reply",
  async (empty) => {
    const episodes = [empty, "<answer>1</answer>"].map((completion) => ({ completion }));
    const { examples } = await finding(
      "empty_is_paid",
      "input completion: episode text reward r = chars(completion) < 99",
      episodes,
    );
    expect(examples.flat().map(({ index }) => index)).toEqual([0]);
  },
);
