/** How fast JSON Lines is read, and what an audit of a million episodes takes. */

import { appendFileSync, createReadStream, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readRollouts } from "rewardc";
import { readDataLines } from "../test/data/published.js";
import { measureCommand, withFolder, writeSolutions } from "./command.js";
import { printTable, interleave, timerOf } from "./measure.js";

/** A minimal reader, as the baseline: it parses each line and checks nothing. */
async function parseLines(path: string, take: (value: unknown) => void): Promise<void> {
  let rest = Buffer.alloc(0);
  for await (const block of createReadStream(path, {
    highWaterMark: 2 ** 18,
  }) as AsyncIterable<Buffer>) {
    let start = block.indexOf(10) + 1;
    take(JSON.parse(Buffer.concat([rest, block.subarray(0, start)]).toString()));
    for (let end; (end = block.indexOf(10, start)) >= 0; start = end + 1) {
      take(JSON.parse(block.toString("utf8", start, end)));
    }
    rest = Buffer.from(block.subarray(start));
  }
}

export async function reading(): Promise<void> {
  const samples = {
    "GSM8K solutions": "gsm8k-model-solutions/rollouts.jsonl",
    "verl's dump": "verl-rollout-dump/1.jsonl",
    "WebShop episodes": "webshop-react/episodes.jsonl",
  };
  const rows: string[][] = [];
  for (const [title, name] of Object.entries(samples)) {
    const text = readDataLines(name)
      .map((row) => `${JSON.stringify(row)}\n`)
      .join("");
    await withFolder(async (folder) => {
      const path = join(folder, "rollouts.jsonl");
      do appendFileSync(path, text);
      while (statSync(path).size < 2 ** 26);

      const last: unknown[] = [];
      const timers = {
        bare: timerOf(() => parseLines(path, (value) => (last[0] = value))),
        parsing: ((lines) => timerOf(() => lines.forEach((line) => (last[0] = JSON.parse(line)))))(
          readFileSync(path, "utf8").trim().split("\n"),
        ),
        ours: timerOf(async () => {
          for await (const episode of readRollouts(path)) last[0] = episode;
        }),
      };
      await interleave(timers, 1, 1);
      const [bare, parsing, ours] = [...(await interleave(timers, 5, 1)).values()] as [
        number,
        number,
        number,
      ];
      rows.push([
        title,
        ...[ours, bare, parsing].map((time) => time.toFixed(0)),
        ...[bare, parsing].map((time) => `${((100 * time) / ours).toFixed(0)}%`),
      ]);
    });
  }
  printTable(
    "Reading 64 MiB of JSON Lines",
    ["", "rewardc, ms", "bare, ms", "in memory, ms", "of bare's speed", "of that in memory"],
    rows,
  );
}

export function auditing(): Promise<void> {
  return withFolder((folder) => {
    const [path, page] = [join(folder, "rollouts.jsonl"), join(folder, "audit.html")];
    const episodes = writeSolutions(path, (written) => written >= 1e6);
    const taken = measureCommand([
      "audit",
      "recipes/derl_math.reward",
      path,
      "--against",
      "is_correct",
      "--out",
      page,
    ]);
    console.log(
      `\naudit: ${episodes} episodes, ${taken}, into a page of ${(statSync(page).size / 1e3).toFixed(0)} kB.`,
    );
  });
}
