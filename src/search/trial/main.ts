/**
 * The process in which trials run, one after another. Jobs come on standard input. Results go to
 * the descriptor that its argument names, so that a user's code may print what it likes.
 */

import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Worker } from "node:worker_threads";
import { RewardError } from "../../base/diagnostic.js";
import { reasonOf } from "../../base/json.js";
import { runCommand } from "./command.js";
import { failure, type Job, type Result } from "./job.js";

/**
 * Ends this process, and all that it has started, once its parent is gone. It needs a thread of its
 * own, since a trial that hangs may never yield.
 */
const WATCHDOG = `
  const parent = process.getBuiltinModule("node:worker_threads").workerData;
  setInterval(() => process.ppid === parent || process.kill(-process.pid, "SIGKILL"), 100);`;

async function run(job: Job): Promise<Result> {
  const { trainer } = job;
  try {
    if ("command" in trainer) return await runCommand(job, trainer.command);
    return await (await import("./training.js")).trainOn(job, trainer);
  } catch (thrown) {
    if (!(thrown instanceof RewardError)) return failure(reasonOf(thrown));
    const { rule, file, message, hint } = thrown.diagnostics[0]!;
    const reason = hint ? `${message} (${hint})` : message;
    const isMismatch = file !== undefined && (rule === "environment" || rule === "policy");
    return isMismatch ? { status: "failed", reason, isMismatch } : failure(reason);
  }
}

const [results, parent] = process.argv.slice(2).map(Number) as [number, number];
new Worker(WATCHDOG, { eval: true, workerData: parent });
for await (const line of createInterface({ input: process.stdin })) {
  writeFileSync(results, `${JSON.stringify(await run(JSON.parse(line) as Job))}\n`);
}
