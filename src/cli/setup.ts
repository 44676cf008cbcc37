import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { Argument, type Command } from "commander";
import { refuse } from "../base/diagnostic.js";
import { listOf } from "../base/wording.js";
import { EXTRAS, managedVenv, python, requirementsOf, type Extra } from "../workers/python.js";
import { describeExit } from "../workers/subprocess.js";

export function addSetup(program: Command): void {
  program
    .command("setup")
    .description("install the Python side of language models, real environments or Ray")
    .addArgument(new Argument("<extras...>").choices(EXTRAS))
    .action(setUp);
}

function run(name: string, program: string, args: readonly string[], hint: string): void {
  const { error, status, signal } = spawnSync(program, args, { stdio: ["ignore", 2, 2] });
  if (status === 0) return;
  const exit = { exitCode: status, signalCode: signal };
  refuse(
    "setup",
    error ? `cannot run ${program}: ${error.message}` : describeExit(name, exit, ""),
    {
      hint,
    },
  );
}

function setUp(extras: readonly Extra[]): void {
  // venv installs pip last, so a folder without pip was left unfinished.
  if (!process.env.REWARDC_PYTHON && !existsSync(`${managedVenv()}/bin/pip`)) {
    run(
      "venv",
      "python3",
      ["-m", "venv", managedVenv()],
      "it needs Python 3.10 or later, with `venv`",
    );
  }
  const files = extras.flatMap((extra) => ["--requirement", requirementsOf(extra)]);
  const pip = ["-m", "pip", "install", "--disable-pip-version-check", ...files];
  run(
    "pip",
    python(),
    pip,
    "pip's output is above; `textworld` and `alfworld` need a C++ compiler, make and CMake",
  );
  console.log(`${python()} now has ${listOf(extras, "and")}.`);
}
