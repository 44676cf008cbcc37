/**
 * Standalone WGSL shaders, with their manifest in the first line. See `docs/reference/webgpu.md`.
 */

import { GPU } from "../../plan/machine.js";
import type { Program } from "../../program.js";
import { manifestOf, standalonePlan } from "../manifest.js";
import { printWgsl } from "./module.js";

const FORMAT = 1;

export function printStandaloneWgsl(program: Program): string {
  const plan = standalonePlan(program, GPU);
  const withLogits = [...plan.sources.keys()].some(({ op }) => op === "summary");
  const { code, frame } = printWgsl(plan, { withLogits });
  const manifest = {
    format: FORMAT,
    ...manifestOf(program, plan),
    whole: [...frame.whole].map((column) => plan.slots.get(column)),
    tables: frame.tables,
  };
  return `// rewardc ${toAscii(JSON.stringify(manifest))}\n\n${code}`;
}

/** The manifest quotes the recipe, and in WGSL characters such as U+2028 end a comment. */
function toAscii(json: string): string {
  return json.replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
