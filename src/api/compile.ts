import { refuse } from "../parser/diagnostic.js";
import { listOf } from "../parser/wording.js";
import type { Backend } from "../runtime/backend.js";
import type { Grader } from "../runtime/graders.js";
import { Limiter } from "../runtime/limiter.js";
import { referenceBackend } from "../runtime/reference/backend.js";
import { show } from "../runtime/values.js";
import { wasmBackend } from "../runtime/wasm/backend.js";
import { expectKeys, expectRecord, expectText, expectWhole } from "./options.js";
import { loadProgram } from "./program.js";
import { makeRecipe, type Recipe } from "./recipe.js";

/** Those for a GPU are loaded when they are asked for. */
const BACKENDS = {
  wasm: ({ threads }) => wasmBackend({ threads }),
  reference: () => referenceBackend,
  tfjs: async () => (await import("../runtime/tfjs/backend.js")).tfjsBackend(),
  webgpu: async ({ device }) =>
    (await import("../runtime/webgpu/backend.js")).webgpuBackend(device),
} satisfies Record<string, (options: Resources) => Backend | Promise<Backend>>;

interface Resources {
  /** The most threads for a large batch, the caller's included. Default: the cores, up to 16. */
  readonly threads?: number;
  /** The `GPUDevice` for `webgpu`. Default: one that all recipes share. */
  readonly device?: object;
}

export const BACKEND_NAMES = Object.keys(BACKENDS);

export interface CompileOptions extends Resources {
  /** Where the source stands: `use` finds files from there, and errors name it. */
  readonly path?: string;
  /** Default: `wasm`. */
  readonly backend?: keyof typeof BACKENDS;
  /** The functions that `input … from name(…)` calls. */
  readonly graders?: Readonly<Record<string, Grader>>;
  /** How many calls of its graders may be open at once. Default: 16. */
  readonly concurrency?: number;
}

/** Compiles a recipe, or rejects with a `RewardError` that holds all of its errors. */
export async function compile(source: string, options: CompileOptions = {}): Promise<Recipe> {
  expectKeys(options, "compile", [
    "path",
    "backend",
    "graders",
    "concurrency",
    "threads",
    "device",
  ]);
  const { path = "<recipe>", backend = "wasm", graders = {}, concurrency = 16, threads } = options;
  expectWhole(concurrency, "concurrency", 1);
  expectWhole(threads, "threads", 1);
  expectRecord(graders, "`graders`");
  expectText(source, "source");
  expectText(path, "path");
  if (!BACKEND_NAMES.includes(backend)) {
    refuse("usage", `there is no back end ${show(backend)}`, {
      hint: `there are ${listOf(BACKEND_NAMES, "and")}`,
    });
  }
  if (options.device !== undefined && backend !== "webgpu") {
    refuse("usage", "`device` is only for the `webgpu` back end");
  }

  const program = loadProgram({ path, text: source });
  return makeRecipe(program, await BACKENDS[backend](options), {
    functions: graders,
    limiter: new Limiter(concurrency),
  });
}
