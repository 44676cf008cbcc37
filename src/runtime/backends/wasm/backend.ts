import { availableParallelism } from "node:os";
import { plan as makePlan } from "../../../compiler/plan/plan.js";
import { printWasm } from "../../../compiler/targets/wasm/module.js";
import type { Backend } from "../backend.js";
import { WasmWorkspace, type Tuning } from "./workspace.js";

/** Memory, not arithmetic, is the limit well before this. */
const MAX_DEFAULT_THREADS = 16;

export function wasmBackend({
  threads = Math.min(availableParallelism(), MAX_DEFAULT_THREADS),
  tileSize = 16_384,
  workForThreads = 250_000,
}: Partial<Tuning> = {}): Backend {
  return (program, sources) => {
    const plan = makePlan(program, sources);
    const module = new WebAssembly.Module(printWasm(plan));
    const exports = WebAssembly.Module.exports(module).map(({ name }) => name);
    const compiled = { plan, module, exports };
    return (shape) => new WasmWorkspace(compiled, shape, { threads, tileSize, workForThreads });
  };
}
