/** The flags of every command that scores. */

import { Option } from "commander";
import { BACKEND_NAMES, type CompileOptions } from "../api/compile.js";
import { importModule } from "../api/modules.js";
import { isObject } from "../runtime/values.js";

export function backendOption(): Option {
  return new Option("--backend <name>", "what computes").choices(BACKEND_NAMES).default("wasm");
}

export function gradersOption(): Option {
  return new Option("--graders <file>", "a JavaScript module whose exports are the graders");
}

export async function importGraders(path: string | undefined): Promise<CompileOptions["graders"]> {
  const exports = path === undefined ? {} : await importModule(path, "grader");
  // A CommonJS module's exports are its default.
  return {
    ...(isObject(exports.default) && exports.default),
    ...exports,
  } as CompileOptions["graders"];
}
