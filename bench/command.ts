/** The command line as a whole process: how fast it starts, and how much memory a large file takes. */

import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDataLines } from "../test/data/published.js";
import { interleave, timerOf } from "./measure.js";

const CLI = "dist/lib/cli.js";
const SCORE = ["score", "recipes/derl_math.reward"];
const REPORT_PEAK =
  "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

function node(args: readonly string[], input?: string): string {
  return execFileSync(process.execPath, args, { encoding: "utf8", input });
}

export async function start(): Promise<void> {
  const ten = readFileSync("examples/math.jsonl", "utf8").split("\n").slice(0, 10).join("\n");
  const timers = {
    bare: timerOf(() => node(["-e", ""])),
    ours: timerOf(() => node([CLI, ...SCORE, "-"], ten)),
  };
  const [bare, ours] = (await interleave(timers, 5, 3)).values();
  console.log(
    `\nstart: ten episodes take ${(ours! - bare!).toFixed(0)} ms beyond Node's own ${bare!.toFixed(0)} ms.`,
  );
}

export async function withFolder(work: (folder: string) => unknown): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "rewardc-bench-"));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * Appends copies of GSM8K's solutions, each in new groups, and returns how many episodes it wrote.
 */
export function writeSolutions(path: string, isEnough: (episodes: number) => boolean): number {
  const solutions = readDataLines<{ group: number }>("gsm8k-model-solutions/rollouts.jsonl");
  let episodes = 0;
  do {
    const lines = solutions.map(
      (row) => `${JSON.stringify({ ...row, group: `${episodes}-${row.group}` })}\n`,
    );
    appendFileSync(path, lines.join(""));
    episodes += solutions.length;
  } while (!isEnough(episodes));
  return episodes;
}

/** The time and the resident memory of a command that writes to a file. */
export function measureCommand(args: readonly string[]): string {
  const began = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, ["--import", REPORT_PEAK, CLI, ...args], {
    encoding: "utf8",
  });
  if (!stdout || /^error/m.test(stderr)) throw new Error(stderr);
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  return `in ${seconds} s and at most ${((Number(stdout) * 1024) / 1e6).toFixed(0)} MB`;
}

export function largeFile(): Promise<void> {
  return withFolder((folder) => {
    const path = join(folder, "rollouts.jsonl");
    const episodes = writeSolutions(path, () => statSync(path).size >= 2 ** 30);
    const taken = measureCommand([...SCORE, path, "--out", join(folder, "scores.jsonl")]);
    console.log(`\nlarge file: 1 GiB, ${episodes} episodes, ${taken}.`);
  });
}
