/** Compares Python's summaries of logits with the reference, for the tests and the GPU benchmark. */

import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { summarizeLogits } from "../../src/builtins/logits.js";
import { CONFORMANCE, differences } from "../support/differences.js";

export const LOGITS_PATHS = ["kernel", "chunks"] as const;

export async function tryLogits(python: string, path: (typeof LOGITS_PATHS)[number]) {
  const folder = mkdtempSync(join(tmpdir(), "rewardc-"));
  try {
    const args = ["test/python/logits_trial.py", path, folder];
    const { stdout } = await promisify(execFile)(python, args);
    const trials = stdout.trim().split("\n");
    return { count: trials.length, failures: trials.flatMap((line) => judge(JSON.parse(line))) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function judge({ name, file, found }): string[] {
  const logits = new Float32Array(Uint8Array.from(readFileSync(file)).buffer);
  const size = logits.length / found.top1.length;
  const comparable = (value: number) => (Number.isNaN(value) ? "nan" : value);
  return found.top1.flatMap((_, row: number) => {
    const expected = summarizeLogits(logits.subarray(row * size, (row + 1) * size));
    return Object.keys(found).flatMap((part) => {
      const text = found[part][row];
      const [actual, wanted] = [text === "nan" ? text : Number(text), comparable(expected[part])];
      return differences(actual, wanted, CONFORMANCE, `${name}, row ${row}, ${part}`);
    });
  });
}
