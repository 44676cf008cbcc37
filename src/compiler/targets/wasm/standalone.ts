/** A module to use elsewhere. It describes itself in a custom section, as `docs/reference/wasm.md` tells. */

import { CPU } from "../../plan/machine.js";
import type { Program } from "../../program.js";
import { manifestOf, standalonePlan } from "../manifest.js";
import { printWasm } from "./module.js";

const FORMAT = 1;

export function printStandalone(program: Program): Uint8Array {
  const plan = standalonePlan(program, CPU);
  const manifest = { format: FORMAT, ...manifestOf(program, plan) };
  return printWasm(plan, { rewardc: JSON.stringify(manifest) });
}
