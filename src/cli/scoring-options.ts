/** The flags of every command that scores. */

import { Option } from "commander";
import { BACKEND_NAMES } from "../api/compile.js";

export function backendOption(): Option {
  return new Option("--backend <name>", "what computes").choices(BACKEND_NAMES).default("wasm");
}

export function gradersOption(): Option {
  return new Option("--graders <file>", "a JavaScript module whose exports are the graders");
}
