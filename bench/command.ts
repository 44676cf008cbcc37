/** The command line as a whole process: how fast it starts, and how much memory a large file takes. */

import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readDataLines } from "../test/data/published.js";
import { race, timerOf } from "./measure.js";

const SCORE = ["dist/lib/cli.js", "score", "recipes/derl_math.reward"];
const REPORT_PEAK =
  "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";

function node(args: readonly string[], input?: string): string {
  return execFileSync(process.execPath, args, { encoding: "utf8", input });
}

export async function start(): Promise<void> {
  const ten = readFileSync("examples/math.jsonl", "utf8").split("\n").slice(0, 10).join("\n");
  const timers = {
    bare: timerOf(() => node(["-e", ""])),
    ours: timerOf(() => node([...SCORE, "-"], ten)),
  };
  const [bare, ours] = (await race(timers, 5, 3)).values();
  console.log(
    `\nstart: ten episodes take ${(ours! - bare!).toFixed(0)} ms beyond Node's own ${bare!.toFixed(0)} ms.`,
  );
}

export function largeFile(): void {
  const solutions = readDataLines<{ group: number }>("gsm8k-model-solutions/rollouts.jsonl");
  const folder = mkdtempSync(join(tmpdir(), "rewardc-bench-"));
  const path = join(folder, "rollouts.jsonl");
  try {
    let episodes = 0;
    do {
      const lines = solutions.map(
        (row) => `${JSON.stringify({ ...row, group: `${episodes}-${row.group}` })}\n`,
      );
      appendFileSync(path, lines.join(""));
      episodes += solutions.length;
    } while (statSync(path).size < 2 ** 30);

    const began = performance.now();
    const kibibytes = Number(
      node(["--import", REPORT_PEAK, ...SCORE, path, "--out", join(folder, "scores.jsonl")]),
    );
    const seconds = ((performance.now() - began) / 1000).toFixed(1);
    const megabytes = ((kibibytes * 1024) / 1e6).toFixed(0);
    console.log(
      `\nlarge file: 1 GiB, ${episodes} episodes, in ${seconds} s and at most ${megabytes} MB.`,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
