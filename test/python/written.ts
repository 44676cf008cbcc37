/** Compiles recipes to Python, and runs the written files. */

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll } from "vitest";
import { loadProgram, loadSpecification } from "../../src/api/program.js";
import { toPython } from "../../src/api/python.js";
import { pythonOf } from "./environment.js";

export const scratch = mkdtempSync(join(tmpdir(), "rewardc-python-"));
afterAll(() => rmSync(scratch, { recursive: true }));

/** The path of a new `reward.py`, alone in its folder. The checker is not asked. */
export function writePython(text: string, path = "recipe.reward"): string {
  loadProgram({ path, text });
  const file = join(mkdtempSync(join(scratch, "recipe-")), "reward.py");
  writeFileSync(file, toPython(loadSpecification({ path, text })));
  return file;
}

/** Calls the functions of a script in this folder, in one process. It ends with the test file. */
export function pythonScript(script: string) {
  const child = spawn(pythonOf("core"), ["test/python/serve.py", script], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  afterAll(() => void child.stdin.end());
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const finite = (_, value) => (Math.abs(value) === Infinity ? `<${Math.sign(value)}e999>` : value);

  return async (name: string, ...args: unknown[]) => {
    const request = JSON.stringify([name, ...args], (key, value) =>
      typeof value === "number" ? finite(key, value) : value,
    );
    child.stdin.write(`${request.replace(/"<(-?1e999)>"/g, "$1")}\n`);
    const { value, done } = await replies.next();
    if (done) throw new Error("Python ended.");
    const { result, error } = JSON.parse(value);
    if (error) throw Object.assign(new Error(error.message), { name: error.name });
    return result;
  };
}
