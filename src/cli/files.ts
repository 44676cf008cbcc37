/** What the commands read and write. */

import { once } from "node:events";
import {
  closeSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from "node:fs";
import type { Command } from "commander";
import { readRecipe } from "../api/loader.js";
import { refuse } from "../parser/diagnostic.js";
import { systemReason } from "../rollouts/files.js";

export type Pieces = Iterable<string | Uint8Array>;

export function recipeText(path: string): string {
  try {
    return readRecipe(path);
  } catch (thrown) {
    refuse("recipe", `cannot read ${path}: ${systemReason(thrown)}`);
  }
}

function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function protectInputs(
  command: Command,
  out: string | undefined,
  inputs: readonly string[],
): void {
  const target = out === undefined ? undefined : statusOf(out);
  if (!target?.isFile()) return;
  const isTarget = (status: Stats | undefined): boolean =>
    status?.ino === target.ino && status.dev === target.dev;
  const input = inputs.find((path) => isTarget(statusOf(path)));
  if (input) command.error(`error: --out would overwrite the input ${input}`);
}

/** Writes to standard output, or to a file: whole, or not at all. */
export async function writeOutput(out: string | undefined, pieces: Pieces): Promise<void> {
  if (out === undefined || out === "-") {
    for (const piece of pieces) {
      if (!process.stdout.write(piece)) await once(process.stdout, "drain");
    }
    return;
  }
  try {
    const existing = statusOf(out);
    // A device or a pipe cannot be replaced.
    if (existing && !existing.isFile()) writeAll(out, pieces);
    else replace(existing ? realpathSync(out) : out, pieces, existing?.mode);
  } catch (thrown) {
    refuse("output", `cannot write ${out}: ${systemReason(thrown)}`);
  }
}

function replace(path: string, pieces: Pieces, mode: number | undefined): void {
  const draft = `${path}.${process.pid}.partial`;
  try {
    writeAll(draft, pieces, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

function writeAll(path: string, pieces: Pieces, mode?: number): void {
  const file = openSync(path, "w", mode);
  try {
    for (const piece of pieces) writeFileSync(file, piece);
  } finally {
    closeSync(file);
  }
}
