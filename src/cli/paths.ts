import { existsSync, readdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { Argument } from "commander";
import { pathInPackage, shippedIn } from "../api/package.js";
import { refuse } from "../base/diagnostic.js";
import { systemReason } from "../base/files/reasons.js";
import { didYouMean, listOf, quote } from "../base/wording.js";

/** The path of a shipped recipe. It is relative if the recipe is inside the current folder. */
export function pathOfShipped(name: string, noun = "shipped recipe"): string {
  const names = shippedIn("recipes");
  if (!names.includes(name)) {
    refuse("recipe", `there is no ${noun} ${quote(name)}`, {
      hint: didYouMean(name, names) ?? "`rewardc init` lists the shipped ones",
    });
  }
  const path = pathInPackage(`recipes/${name}.reward`);
  return relative(".", path).startsWith("..") ? path : relative(".", path);
}

/**
 * A bare name means a shipped recipe, unless a file has that name, or with `takesFolders` a folder.
 */
function resolveRecipe(argument: string, takesFolders: boolean): string {
  const isTaken = existsSync(argument) && (takesFolders || !statSync(argument).isDirectory());
  return isTaken || !/^\w+$/.test(argument)
    ? argument
    : pathOfShipped(argument, "file or shipped recipe");
}

export const recipePath = (argument: string): string => resolveRecipe(argument, false);
export const recipeOrFolder = (argument: string): string => resolveRecipe(argument, true);

export function recipeArgument(): Argument {
  const help = "a .reward file, or the name of a shipped recipe";
  return new Argument("<recipe>", help).argParser(recipePath);
}

/**
 * Expands folders to their `.reward` files. The default is the current folder. Hidden folders,
 * `node_modules` and links to folders are not entered. A path that does not exist is refused, or
 * with `keepMissing` left for the caller to report.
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
