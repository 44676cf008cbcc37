import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

/** A file that is shipped with rewardc. This holds from `src/api` as from `dist/lib`. */
export function pathInPackage(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** The names of the standard library's modules, or of the shipped recipes. */
export function shippedIn(folder: "primitives" | "recipes"): string[] {
  return readdirSync(pathInPackage(folder)).map((file) => basename(file, ".reward"));
}
