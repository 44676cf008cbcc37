import { afterAll, describe, expect, test } from "vitest";
import { CASES, type BackendUnderTest } from "../conformance/cases.js";
import { pythonScript, writePython } from "./written.js";

const call = pythonScript("calling");

/** A Python error names its place in its text. */
function withDiagnostics(thrown) {
  if (thrown.name !== "RewardError" || thrown.diagnostics) throw thrown;
  const [, file, line] = /^ {2}at (.*):(\d+):\d+$/m.exec(thrown.message) ?? [];
  const message = thrown.message.replace(/^ {2}at .*/m, "");
  throw Object.assign(thrown, { diagnostics: [{ message, file, line: Number(line) }] });
}

function subjectOf(score: (file: string, episodes: object[], options: object) => Promise<never>) {
  return {
    compile: async (source) => writePython(source, "<recipe>"),
    score: async (source, episodes, { path = "<recipe>", ...options } = {}) =>
      score(writePython(source, path), episodes, options).catch(withDiagnostics),
  } satisfies BackendUnderTest;
}

describe("score", () => {
  const subject = subjectOf((...given) => call("score", ...given));
  for (const { name, run } of CASES) test(name, () => run(subject));
});

describe("score_tensors", () => {
  const cases = CASES.filter(({ name }) => !name.startsWith("refuses"));
  let withoutTensors = 0;
  const subject = subjectOf(async (...given) => {
    const rows = await call("score_as_tensors", ...given);
    if (!rows) withoutTensors++;
    return rows ?? call("score", ...given);
  });
  for (const { name, run } of cases) test(name, () => run(subject));
  afterAll(() => expect(withoutTensors).toBeLessThan(cases.length / 10));
});
