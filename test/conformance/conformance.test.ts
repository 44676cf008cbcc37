import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { BACKENDS, expectClose, folderWith, refusal, score } from "../support/scoring.js";

const read = (name: string) => readFileSync(`test/conformance/cases/${name}`, "utf8");
const answers = read("answers.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

describe.each(BACKENDS)("%s", (backend) => {
  test.each(JSON.parse(read("scoring.json")))("scores $name", async (given) => {
    const { recipe, rollouts, files, step, set: params, expected } = given;
    const path = join(folderWith(files), "recipe.reward");
    const rows = await score(recipe, rollouts, { backend, path, step, params });
    const identified = expected.map((row, index) => ({ ...row, index, group: rows[index]?.group }));
    expectClose(rows, identified);
  });

  test.each(JSON.parse(read("refusals.json")))("refuses $name", async (given) => {
    const { recipe, rollouts, step, set: params, line, mentions } = given;
    const compiling = compile(recipe, { backend });
    const { diagnostics } = await refusal(
      rollouts ? (await compiling).score(rollouts, { step, params }) : compiling,
    );

    expect(diagnostics).toHaveLength(1);
    // The rendered message quotes the recipe, and would mention anything.
    const words = `${diagnostics[0].message} ${diagnostics[0].hint}`;
    for (const word of mentions) expect(words).toContain(word);
    if (line) expect(diagnostics[0]).toMatchObject({ file: "<recipe>", line });
  });

  test("grades the answers", async () => {
    const rows = await score("use math reward correct = math.correct", answers, { backend });
    expect(answers.filter(({ correct }, index) => rows[index].total !== Number(correct))).toEqual(
      [],
    );
  });
});
