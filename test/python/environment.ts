import { execFileSync } from "node:child_process";

/** The interpreter of an environment in `python/environments`. The first call installs it. */
export function pythonOf(environment: string): string {
  return execFileSync("scripts/python-env.sh", [environment], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
}
