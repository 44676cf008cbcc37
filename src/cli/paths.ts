import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { refuse } from "../parser/diagnostic.js";
import { listOf } from "../parser/wording.js";
import { systemReason } from "../rollouts/files.js";

/**
 * The files that are named, and the `.reward` files in the folders that are, or in the current one.
 * Hidden folders, `node_modules` and links to folders are not entered. A path that leads nowhere
 * is refused, or with `keepMissing` left for the caller to report.
 */
export function recipeFiles(paths: readonly string[], { keepMissing = false } = {}): string[] {
  const roots = paths.length > 0 ? paths : ["."];
  const files = roots.flatMap((path) => {
    if (keepMissing && !existsSync(path)) return [path];
    try {
      return statSync(path).isDirectory() ? filesIn(path) : [path];
    } catch (thrown) {
      refuse("recipe", `cannot read ${path}: ${systemReason(thrown)}`);
    }
  });
  if (files.length === 0) refuse("recipe", `there is no .reward file in ${listOf(roots, "or")}`);
  return [...new Set(files)];
}

function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) return entry.name.endsWith(".reward") ? [path] : [];
      return entry.name.startsWith(".") || entry.name === "node_modules" ? [] : filesIn(path);
    });
}
