import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runTests } from "../../src/api/test.js";
import { recipeFiles } from "../../src/cli/paths.js";

test.each(recipeFiles(["recipes", "primitives"]))("%s has tests, and they pass", async (path) => {
  const results = await runTests({ path, text: readFileSync(path, "utf8") });
  expect(results).not.toEqual([]);
  expect(results.flatMap(({ failures }) => failures)).toEqual([]);
});
