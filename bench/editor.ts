/** Measures the time from a keystroke to the diagnostics, through the built language server. */

import { resolve } from "node:path";
import { recipeAt } from "../src/api/loader.js";
import { shippedIn } from "../src/api/package.js";
import { Client } from "../test/editor/client.js";
import { median, printTable, timerOf } from "./measure.js";

export async function editor(): Promise<void> {
  const [client, rows] = [await new Client().start(), [] as string[][]];
  for (const name of shippedIn("recipes")) {
    const { path, text } = recipeAt(resolve(`recipes/${name}.reward`));
    const [opening] = await timerOf(() => client.open(path, text))(1);
    const keys = await timerOf(() => client.type(path, "|\n", " "))(20);
    rows.push([
      name,
      ...[opening!, median(keys), Math.max(...keys)].map((time) => time.toFixed(0)),
    ]);
    await client.notify("textDocument/didClose", {
      textDocument: { uri: client.documentAt(path).uri },
    });
  }
  await client.stop();
  printTable(
    "Diagnostics in an editor, ms",
    ["", "on opening", "median of 20 keys", "slowest"],
    rows,
  );
}
