import { expect, test } from "vitest";
import { loadSpecification } from "../../src/api/program.js";
import { boundsOf } from "../../src/checker/bounds.js";
import { defaultsOf } from "../../src/compiler/program.js";
import { randomCase } from "../support/random-cases.js";

const CASES = Number(process.env.REWARDC_CASES ?? 60);

function boundsIn(text: string, key: "terms" | "metrics") {
  const specification = loadSpecification({ path: "a.reward", text });
  const { outputs, params } = specification.program;
  return [...outputs[key]]
    .filter(([, { node }]) => node.type.kind === "number")
    .map(([name, { node }]) => ({ name, ...boundsOf(node, specification, defaultsOf(params)) }));
}

test("no term or metric of a random recipe leaves its bounds", async () => {
  let bounded = 0;
  for (let seed = 0; seed < CASES; seed++) {
    const { title, text, expected: rows } = await randomCase(seed);
    if ("refused" in rows) continue;
    for (const key of ["terms", "metrics"] as const) {
      for (const { name, low, high } of boundsIn(text, key)) {
        const values = rows.flatMap((row) => [row[key][name]].flat(2) as number[]);
        const slack = (value: number) => 1e-9 * (1 + Math.abs(value));
        expect(
          values.filter((value) => value < low - slack(value) || value > high + slack(value)),
          `${name} of ${title}`,
        ).toEqual([]);
        if (Number.isFinite(high - low)) bounded++;
      }
    }
  }
  expect(bounded).toBeGreaterThan(CASES / 2);
});

test.each([
  ["x - x", 0, 0],
  ["x * (1 - x)", 0, 0.25],
  ["sum(x per episode)", 0, 4],
  ["step.index", 0, 3],
])("%s has tighter bounds than intervals give", (expression, low, high) => {
  const text = `input x: step number in [0, 1] assume episode.steps <= 4 reward r = 1 metric m = ${expression}`;
  expect(boundsIn(text, "metrics")).toEqual([
    { name: "m", low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) },
  ]);
});
