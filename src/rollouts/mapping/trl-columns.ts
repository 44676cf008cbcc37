/** The columns that rewardc's TRL adapters add to TRL's log, each under the recipe's name. */

import type { JsonObject } from "../../base/json.js";

/** Finds a column such as `solve/completion`. All recipes of one trainer log the same values there. */
export function adapterColumnIn(
  record: JsonObject,
  name: "completion" | "train_step",
): string | undefined {
  return Object.keys(record).find((column) => column.split("/").slice(1).join("/") === name);
}
