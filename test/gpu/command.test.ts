import { describe, expect, test } from "vitest";
import { jsonLines, rewardc } from "../support/command.js";
import { expectClose, folderWith } from "../support/scoring.js";
import { GPU_BACKENDS, withoutDeviceNotes } from "./backends.js";

/** A process that a device keeps alive is ended, and then has no status. */
const PATIENCE = { timeout: 60_000 };

describe.each(GPU_BACKENDS)("%s", (backend) => {
  test("`rewardc score` prints its rows and nothing else, and exits", () => {
    const call = ["score", "recipes/derl_math.reward", "examples/math.jsonl", "--format", "jsonl"];
    const expected = rewardc(call);
    const { status, stdout, stderr } = rewardc([...call, "--backend", backend], PATIENCE);
    expect([status, withoutDeviceNotes(stderr)]).toEqual([0, expected.stderr]);
    expectClose(jsonLines(stdout), jsonLines(expected.stdout));
  });

  test("`rewardc score` prints the CPU's error, and exits", () => {
    const cwd = folderWith({
      "a.reward": "input x: episode number\nreward r = log(x)\n",
      "a.jsonl": '{"x": 1}\n{"x": 0}\n',
    });
    const call = ["score", "a.reward", "a.jsonl"];
    const expected = rewardc(call, { cwd });
    const { status, stdout, stderr } = rewardc([...call, "--backend", backend], {
      ...PATIENCE,
      cwd,
    });
    expect([status, stdout, withoutDeviceNotes(stderr)]).toEqual([1, "", expected.stderr]);
  });
});
