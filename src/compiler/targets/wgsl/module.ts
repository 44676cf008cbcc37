/**
 * Plan to WGSL: one entry point for each kernel stage. A workgroup takes a tile of whole groups
 * through all of a stage's passes, with a barrier after each, so a stage is one dispatch.
 */

import type { Plan } from "../../plan/plan.js";
import type { KernelStage, Pass } from "../../plan/stages.js";
import { kernelName } from "../manifest.js";
import { BINDINGS, Frame, FRAME, FRAME_BINDING } from "./frame.js";
import { withHelpers } from "./helpers.js";
import { LOGITS } from "./logits.js";
import { printLoop, sweepsOf } from "./loops.js";
import { block, flatten, type Lines, type Tile } from "./nest.js";
import { printScan, SCAN_ROWS } from "./scan.js";

export interface Shaders {
  readonly code: string;
  readonly frame: Frame;
}

/** `plan` must have been made for the `GPU` machine. */
export function printWgsl(plan: Plan, { withLogits = false } = {}): Shaders {
  const frame = new Frame(plan);
  const stages = plan.stages.filter((stage) => stage.kind !== "host");
  const rows = Math.max(1, ...stages.flatMap(({ passes }) => passes.flatMap(scratchRows)));
  const sections = [
    `${FRAME_BINDING}\n${BINDINGS}\nvar<workgroup> scratch: array<array<vec2f, LANES>, ${rows}>;`,
    ...stages.flatMap((stage) => printStage(frame, stage)),
    ...(withLogits ? [LOGITS] : []),
  ];
  return { code: `${withHelpers(sections.join("\n\n"))}\n`, frame };
}

/** The logits kernel alone, which is the same for every recipe. */
export function printLogitsModule(): string {
  return withHelpers(`${FRAME_BINDING}\n${LOGITS}`);
}

function scratchRows(pass: Pass): number[] {
  if (pass.kind === "scan") return [SCAN_ROWS];
  return pass.loops.flatMap(sweepsOf).map((sweep) => sweep.length);
}

function printStage(frame: Frame, stage: KernelStage): string[] {
  const name = kernelName(frame.plan, stage);
  const tile: Tile = { frame, level: stage.kind === "batch" ? "batch" : "group" };
  const bodies = stage.passes.flatMap((pass): Lines[] =>
    pass.kind === "scan"
      ? [printScan(tile, pass.scan)]
      : pass.loops.flatMap((loop) => printLoop(tile, pass.level, loop)),
  );
  const bound = (index: string): string =>
    tile.level === "batch" ? index : `frame[frame[${FRAME.tiles}] + ${index}]`;
  const entry = [
    "@compute @workgroup_size(LANES)",
    block(
      `fn ${name}(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32)`,
      `zero = frame[${FRAME.zero}];`,
      `let first = ${bound("tile.x")};`,
      `let last = ${bound("tile.x + 1")};`,
      bodies.map((_, at) => [
        at > 0 ? "storageBarrier();" : [],
        `${name}_${at}(first, last, lane);`,
      ]),
      "if (!checks_pass) { atomicStore(&whole.fault, 1); }",
    ),
  ];
  const passes = bodies.map((body, at) =>
    block(`fn ${name}_${at}(first: u32, last: u32, lane: u32)`, body),
  );
  return [...passes, entry].map((lines) => flatten(lines).join("\n"));
}
