import { test } from "vitest";
import { compile, type CompileOptions } from "../../src/api/index.js";
import { score } from "../support/scoring.js";
import { CASES, type BackendUnderTest } from "./cases.js";

/** Declares a test for each conformance case. */
export function testConformance(backend: CompileOptions["backend"]): void {
  const subject: BackendUnderTest = {
    compile: (source) => compile(source, { backend }),
    score: (source, episodes, options) => score(source, episodes, { ...options, backend }),
  };
  for (const { name, run } of CASES) test(name, () => run(subject));
}
