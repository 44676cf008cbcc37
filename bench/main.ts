/** `npm run bench`, or `npm run bench -- logits agent` for some of the works. */

import { availableParallelism, cpus } from "node:os";
import { agent } from "./agent.js";
import { auditing, reading } from "./audit.js";
import { formulas, shipped } from "./checking.js";
import { largeFile, start } from "./command.js";
import { editor } from "./editor.js";
import { grading } from "./grading.js";
import { logits } from "./logits.js";
import { hostile, scaling } from "./scaling.js";
import { tensors } from "./tensors.js";
import { training } from "./training.js";

const WORKS: Record<string, () => unknown> = {
  logits,
  agent,
  grading,
  python: tensors,
  formulas,
  shipped,
  editor,
  training,
  scaling,
  hostile,
  start,
  "large-file": largeFile,
  reading,
  audit: auditing,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(WORKS, name));
if (unknown) {
  console.error(`There is no work "${unknown}". There are: ${Object.keys(WORKS).join(", ")}.`);
  process.exit(2);
}

console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : Object.keys(WORKS)) await WORKS[name]!();
