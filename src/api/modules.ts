/** The user's own JavaScript, named by its path. */

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { refuse } from "../parser/diagnostic.js";
import { reasonOf } from "../runtime/values.js";

/** `rule` names what the module is for. */
export async function importModule(path: string, rule: string): Promise<Record<string, unknown>> {
  try {
    return (await import(pathToFileURL(resolve(path)).href)) as Record<string, unknown>;
  } catch (thrown) {
    refuse(rule, `cannot load ${path}: ${reasonOf(thrown).replace(/ imported from .*/, "")}`);
  }
}
