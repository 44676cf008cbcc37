/** The Python that workers run in, and the extras that `rewardc setup` installs into it. */

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathInPackage } from "../api/package.js";

export const EXTRAS = [
  "hf",
  "textworld-express",
  "textworld",
  "scienceworld",
  "alfworld",
  "ray",
] as const;
export type Extra = (typeof EXTRAS)[number];

export const requirementsOf = (extra: Extra): string => pathInPackage(`python/extras/${extra}.txt`);

/** The virtual environment that `rewardc setup` makes. */
export function managedVenv(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "rewardc", "venv");
}

export const managedPython = (): string => join(managedVenv(), "bin", "python");

export function python(): string {
  return process.env.REWARDC_PYTHON || (existsSync(managedPython()) ? managedPython() : "python3");
}

export function setupHint(extra: Extra | undefined): string {
  const configured = process.env.REWARDC_PYTHON;
  if (!extra) {
    return `it runs in ${python()}; set REWARDC_PYTHON to a Python that has what it needs`;
  }
  return `run \`npx rewardc setup ${extra}\`${configured ? `, which installs into REWARDC_PYTHON, ${configured}` : ""}`;
}
