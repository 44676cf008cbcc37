/** Plan to WebAssembly module: one export for each kernel stage, and one for the logits. */

import type { Arithmetic } from "../../../builtins/numbers.js";
import { reachable } from "../../dag.js";
import type { Plan } from "../../plan/plan.js";
import { kernelName } from "../manifest.js";
import { IMPORTS } from "./arithmetic.js";
import { encodeModule, Routine, type Import } from "./encode.js";
import { call } from "./instructions.js";
import { printLogits } from "./logits.js";
import { printLoops } from "./loops.js";
import { printScan } from "./scan.js";

export const LOGITS_KERNEL = "logits";

export function printWasm(
  plan: Plan,
  customSections: Readonly<Record<string, string>> = {},
): Uint8Array<ArrayBuffer> {
  const imports = importsOf(plan);
  const routines: Routine[] = [];
  const exports = new Map<string, Routine>();

  for (const stage of plan.stages) {
    if (stage.kind === "host") continue;
    const entry = new Routine();
    for (const pass of stage.passes) {
      entry.emit(call(imports.length + routines.length, entry.frame, entry.first, entry.last));
      routines.push(
        pass.kind === "scan"
          ? printScan(plan, pass.scan)
          : printLoops(plan, imports, pass.level, pass.loops),
      );
    }
    exports.set(kernelName(plan, stage), entry);
  }
  if ([...plan.sources.keys()].some((node) => node.op === "summary")) {
    exports.set(LOGITS_KERNEL, printLogits());
  }
  return encodeModule({
    imports,
    routines: [...routines, ...exports.values()],
    exports,
    customSections,
  });
}

function importsOf(plan: Plan): Import[] {
  const used = new Set<Arithmetic>();
  for (const node of reachable(plan.slots.keys())) {
    if (node.op === "arithmetic") used.add(node.name);
  }
  return [...used].flatMap((name) => IMPORTS[name] ?? []);
}
