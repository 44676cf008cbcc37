import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";

/** The path of a file that ships with rewardc. This works from `src/api` and from `dist/lib`. */
export function pathInPackage(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** The names of the standard library's modules, or of the shipped recipes. */
export function shippedIn(folder: "primitives" | "recipes"): string[] {
  return readdirSync(pathInPackage(folder)).map((file) => basename(file, ".reward"));
}
