import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { pythonOf } from "./environment.js";
import { LOGITS_PATHS, tryLogits } from "./logits-trial.js";

const python = pythonOf("core");

describe.concurrent("logits in torch's tensors", () => {
  test.each(LOGITS_PATHS)("the summaries by %s are the reference's", async (path) => {
    const { count, failures } = await tryLogits(python, path);
    expect([count, failures.slice(0, 10)]).toEqual([19, []]);
  });

  test("they take little memory and no wait, and the kernel compiles for CUDA", async () => {
    const env = { ...process.env, PYTHONPATH: "python" };
    await promisify(execFile)(python, ["test/python/tensor_logits_checks.py"], { env });
  });
});
