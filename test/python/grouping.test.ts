/** Node and the written Python put native episodes into the same groups. */

import { expect, test } from "vitest";
import { score } from "../support/scoring.js";
import { pythonScript, writePython } from "./written.js";

const RECIPE = "input answer: episode text? reward size = group.size metric has = present(answer)";
const UUID = "0b5f6a52-1c1e-4b7d-9a57-3f1f6f0c2d11";
const [call, file] = [pythonScript("calling"), writePython(RECIPE)];

const answering = (field: string, answers: unknown[]) =>
  answers.map((answer) => ({ [field]: 0, completion: "7", answer }));

test.each<[string, object[], number[]]>([
  ["verl's row keys", [`${UUID}_0_0`, `${UUID}_1_0`].map((uid) => ({ uid })), [2, 2]],
  ["other numbered names", ["math_1_0", "math_2_0"].map((uid) => ({ uid })), [1, 1]],
  ["a row key as `group`", [`${UUID}_0_0`, `${UUID}_1_0`].map((group) => ({ group })), [1, 1]],
  ["`step`", [1, 90, 1].map((step) => ({ task_id: 7, step })), [2, 1, 2]],
  ["`global_step`", [1, 90].map((global_step) => ({ prompt: "p", global_step })), [1, 1]],
  [
    "`step` beside `train_step`",
    [1, 2].map((step) => ({ group: 7, train_step: null, step })),
    [2, 2],
  ],
  ["`train_run`", ["a", "b", "a"].map((train_run) => ({ group: 7, train_run })), [2, 1, 2]],
  ["other references", answering("task_id", [null, "7", 8, 7, "8.0"]), [3, 3, 2, 3, 2]],
  ["other references in a `group`", answering("group", ["7", "8"]), [2, 2]],
  ["an `answer` that is the reply", ["7", "8"].map((answer) => ({ task_id: 0, answer })), [2, 2]],
])("%s", async (_, episodes, sizes) => {
  const program = `import json, warnings
warnings.simplefilter("ignore")
result = reward.score(json.loads('${JSON.stringify(episodes)}'))`;
  const shown = (rows) => rows.map(({ group, total }) => [group, total]);
  const rows = await score(RECIPE, episodes);
  expect(rows.map(({ total }) => total)).toEqual(sizes);
  expect(shown(await call("run", file, program))).toEqual(shown(rows));
});

test("an `answer` that the recipe does not read splits no group", async () => {
  const [recipe, episodes] = ["reward size = group.size", answering("task_id", ["7", "8"])];
  const inPython = await call("score", writePython(recipe), episodes, {});
  const rows = [...(await score(recipe, episodes)), ...inPython];
  expect(rows.map(({ total }) => total)).toEqual([2, 2, 2, 2]);
});

test("runs and steps share no batch", async () => {
  const recipe = "input x: episode number reward r = mean(x per batch)";
  const episodes = [{ train_run: "a" }, { train_run: "b" }, { step: 1 }, { step: 2 }].map(
    (fields, x) => ({ ...fields, x }),
  );
  const program = `import warnings
warnings.simplefilter("ignore")
result = reward.score(${JSON.stringify(episodes)})`;
  for (const rows of [
    await score(recipe, episodes),
    await call("run", writePython(recipe), program),
  ]) {
    expect(rows.map(({ total }) => total)).toEqual([0, 1, 2, 3]);
  }
});
