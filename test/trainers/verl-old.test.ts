/** verl 0.6, whose keys and loaders differ from the newest's, loads and calls the written file. */

import { beforeAll, expect, test } from "vitest";
import { expectClose } from "../support/scoring.js";
import { BROKEN_GRADER, CAUSES, logsOf, PLAIN, REPLIES, runTrainer, scored } from "./adapters.js";

let results;
beforeAll(() => {
  results = runTrainer("verl", {}, {}, { environment: "verl-0.6", script: "verl_old_run.py" });
}, 600_000);

test("the reward manager gets the totals and the logs, with params and a file of graders", () => {
  const rows = scored(PLAIN, REPLIES, "--set", "bonus=0.3");
  expectClose(
    results.plain.rewards,
    rows.map((row) => row.total),
  );
  for (const name of Object.keys(logsOf(rows[0]))) {
    expectClose(
      results.plain.logs[name],
      rows.map((row) => logsOf(row)[name]),
    );
  }
});

test("a broken grader stops the reward manager in its first batch", () => {
  expect(results.broken).toMatch(BROKEN_GRADER);
});

test.each([
  ["keep", CAUSES.keep],
  ["schedule", "verl 0.7.1 or later"],
])("%s is refused", (name, message) => {
  expect(results.refusals[name]).toMatch(/^RewardError: /);
  expect(results.refusals[name]).toContain(message);
});
