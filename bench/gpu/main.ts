/** `npm run bench:gpu`, or `npm run bench:gpu -- webgpu --rows 1024`. */

import { availableParallelism, cpus } from "node:os";
import { Argument, Command, InvalidArgumentError } from "commander";
import type { GpuBackend, Suite } from "./backend.js";
import { conformance, randomRecipes } from "./conformance.js";
import { dispatches } from "./dispatches.js";
import { speed } from "./speed.js";
import { openTfjs } from "./tfjs.js";
import { openTriton } from "./triton.js";
import { openWebgpu } from "./webgpu.js";

function suiteOf(gpuBackend: GpuBackend): Suite {
  const checks = [conformance, randomRecipes, dispatches].map((part) => () => part(gpuBackend));
  const { device, isSoftware } = gpuBackend;
  return { device, isSoftware, parts: [...checks, (rows) => speed(gpuBackend, rows)] };
}

/** TensorFlow never gives memory back, so it comes last. */
const OPENERS: Record<string, () => Promise<Suite>> = {
  triton: openTriton,
  webgpu: () => openWebgpu().then(suiteOf),
  tfjs: () => openTfjs().then(suiteOf),
};

function parseRows(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It is not a count.");
  return Number(text);
}

/** Returns whether the back end could run. A part that fails does not stop the others. */
async function run(name: string, rows: number | undefined): Promise<boolean> {
  const suite = await OPENERS[name]!().catch(({ message }) => {
    console.log(`\n== ${name} cannot run here\n\n${message}`);
  });
  if (!suite) return false;

  console.log(`\n== ${name} on ${suite.device}`);
  if (suite.isSoftware) console.log("This is no GPU, so the workloads are smaller.");
  for (const part of suite.parts) {
    await part(rows).catch(({ message }) => {
      console.log(`\nFAILED: ${message}`);
      process.exitCode = 1;
    });
  }
  return true;
}

const command = new Command("bench:gpu")
  .addArgument(new Argument("[backends...]").choices(Object.keys(OPENERS)))
  .option("--rows <count>", "the rows of logits", parseRows)
  .parse();
const requested = command.args;

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
const ran = [];
for (const name of requested.length > 0 ? requested : Object.keys(OPENERS)) {
  ran.push(await run(name, command.opts().rows));
}
if (requested.length > 0 ? ran.includes(false) : !ran.includes(true)) process.exitCode = 1;
