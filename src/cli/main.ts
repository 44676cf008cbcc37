#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { RewardError } from "../parser/diagnostic.js";
import { addAudit } from "./audit.js";
import { addCheck } from "./check.js";
import { addCompile } from "./compile.js";
import { addFmt } from "./fmt.js";
import { addScore } from "./score.js";
import { addSearch } from "./search.js";
import { addSetup } from "./setup.js";
import { addTest } from "./test.js";
import { addTrain } from "./train.js";

const BAD_INPUT = 1;
const WRONG_CALL = 2;

const manifest = readFileSync(new URL("../../package.json", import.meta.url), "utf8");
const { version, description } = JSON.parse(manifest) as { version: string; description: string };

const program = new Command("rewardc").description(description).version(version).exitOverride();
addScore(program);
addAudit(program);
addCheck(program);
addTest(program);
addFmt(program);
addCompile(program);
addTrain(program);
addSearch(program);
addSetup(program);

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
  console.error("error[promise]: one of a grader, an environment or a policy never settled");
  process.exit(BAD_INPUT);
});

try {
  await program.parseAsync();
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
for (const stream of [process.stdout, process.stderr]) {
  await new Promise((flushed) => stream.write("", flushed));
}
process.exit();
