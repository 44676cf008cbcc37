/** What the commands read and write. */

import { once } from "node:events";
import { accessSync, constants, fstatSync, realpathSync, statSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { replaceFile, withFile, writePieces, writing, type Pieces } from "../files/writing.js";
import { listFiles } from "../rollouts/listing.js";

function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

function isSameFile(a: Stats | undefined, b: Stats): boolean {
  return a?.ino === b.ino && a.dev === b.dev;
}

/** The rollouts that those paths lead to. */
export function filesAmong(data: readonly string[]): string[] {
  return listFiles(data).files.flatMap(({ path }) => path ?? []);
}

/** Refuses, before any work is done, an `--out` that would fail or would destroy an input. */
export function checkOutput(
  command: Command,
  out: string | undefined,
  inputs: readonly string[],
): void {
  if (out === undefined) return;
  const target = statusOf(out);
  const isInput =
    target?.isFile() &&
    (out.endsWith(".reward") || inputs.some((path) => isSameFile(statusOf(path), target)));
  if (isInput) command.error(`error: --out would overwrite the input ${out}`);
  writing(out, () => accessSync(target ? out : dirname(out), constants.W_OK));
}

/** Writes to standard output, or to a file: whole, or not at all. */
export async function writeOutput(out: string | undefined, pieces: Pieces): Promise<void> {
  const existing = out === undefined ? undefined : statusOf(out);
  if (out === undefined || out === "-" || isSameFile(existing, fstatSync(process.stdout.fd))) {
    for (const piece of pieces) {
      if (!process.stdout.write(piece)) await once(process.stdout, "drain");
    }
    return;
  }
  writing(out, () => {
    // A device or a pipe cannot be replaced.
    if (existing && !existing.isFile()) withFile(out, "w", (file) => writePieces(file, pieces));
    else replaceFile(existing ? realpathSync(out) : out, pieces, existing?.mode);
  });
}
