/** Runs the Python peers in a cached virtual environment, or in `REWARDC_PYTHON` if that is set. */

import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const ENVIRONMENT = join(CACHE, "rewardc", "bench-venv");

export interface Peers {
  readonly names: readonly string[];
  result(name: string): Promise<number[]>;
  time(name: string, runs: number): Promise<number[]>;
}

export function findPython(): string {
  if (process.env.REWARDC_PYTHON) return process.env.REWARDC_PYTHON;
  const python = join(ENVIRONMENT, "bin", "python");
  const options = { stdio: "inherit" } as const;
  if (!existsSync(python)) execFileSync("python3", ["-m", "venv", ENVIRONMENT], options);
  execFileSync(python, ["-m", "pip", "install", "-q", "-r", "bench/requirements.txt"], options);
  return python;
}

/** Starts the peers of a benchmark, passes them its input as files, and stops them after `use`. */
export async function withPeers<Result>(
  benchmark: string,
  files: Record<string, string | NodeJS.ArrayBufferView>,
  argument: unknown,
  use: (peers: Peers) => Promise<Result>,
  script = "bench/peers.py",
): Promise<Result> {
  // These two variables would pin NumPy to an old OpenBLAS kernel.
  const env = { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  const child = spawn(findPython(), [script], { stdio: ["pipe", "pipe", "inherit"], env });
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async <Reply>(...request: unknown[]): Promise<Reply> => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, done } = await replies.next();
    if (done) throw new Error("The peers' process ended.");
    return JSON.parse(value) as Reply;
  };

  const folder = mkdtempSync(join(tmpdir(), "rewardc-bench-"));
  try {
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    return await use({
      names: await ask("load", benchmark, folder, argument),
      result: (name) => ask("result", name),
      time: (name, runs) => ask("time", name, runs),
    });
  } finally {
    child.stdin.end();
    rmSync(folder, { recursive: true });
  }
}
