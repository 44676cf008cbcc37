#!/usr/bin/env node
import { CommanderError } from "commander";
import { RewardError } from "../base/diagnostic.js";
import { makeProgram } from "./program.js";
import { writeResult } from "./user-output.js";

const BAD_INPUT = 1;
const WRONG_CALL = 2;

// Whoever closed the pipe has read all that they want. What was found still sets the status.
process.stdout.on("error", (thrown: NodeJS.ErrnoException) => {
  if (thrown.code !== "EPIPE") {
    console.error(`error[output]: cannot write the output: ${thrown.message}`);
    process.exitCode = BAD_INPUT;
  }
  process.exit();
});

// Progress that nobody reads is no reason to stop.
process.stderr.on("error", () => {});

// Nothing is left to run, and yet the command has not ended.
process.once("beforeExit", () => {
  console.error("error[promise]: a promise of a grader, an environment or a policy never settled");
  process.exit(BAD_INPUT);
});

try {
  await makeProgram().parseAsync();
} catch (thrown) {
  if (thrown instanceof CommanderError) {
    process.exitCode = thrown.exitCode === 0 ? 0 : WRONG_CALL;
  } else if (thrown instanceof RewardError) {
    console.error(thrown.message);
    process.exitCode = BAD_INPUT;
  } else {
    throw thrown;
  }
}

// The graders' module may hold a pool or a timer, which would keep the process alive.
await new Promise<void>((flushed) => writeResult("", flushed));
await new Promise((flushed) => process.stderr.write("", flushed));
process.exit();
