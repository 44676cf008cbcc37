import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rewardc } from "../support/command.js";
import { folderWith } from "../support/scoring.js";

const HEADER = "input g: episode bool input x: episode number in [0, 9] goal = g\n";

function compileToPython(source: string, ...flags: string[]) {
  const cwd = folderWith({ "a.reward": source });
  const call = ["compile", "a.reward", "--target", "python", "--out", "a.py", ...flags];
  const { status, stdout, stderr } = rewardc(call, { cwd });
  return { status, stdout, stderr, isWritten: existsSync(join(cwd, "a.py")) };
}

test("the checker's warnings are printed, and the file is written", () => {
  expect(compileToPython(`${HEADER}reward r = g + x`)).toEqual({
    status: 0,
    stdout: "",
    stderr: expect.stringContaining("warning[failure_can_win]"),
    isWritten: true,
  });
});

test("the checker's error stops it, unless --unchecked is given", () => {
  const source = `${HEADER}reward r = g / x`;
  expect(compileToPython(source)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/error\[not_finite\].*--unchecked/s),
    isWritten: false,
  });
  expect(compileToPython(source, "--unchecked")).toMatchObject({ stderr: "", isWritten: true });
});

test("a module is refused", () => {
  expect(compileToPython(HEADER, "--unchecked")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("it is a module"),
    isWritten: false,
  });
});
