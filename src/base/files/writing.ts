/** Helpers for writing files, including atomic replacement. */

import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { refuse, RewardError } from "../diagnostic.js";
import { systemReason } from "./reasons.js";

export type Pieces = Iterable<string | Uint8Array>;

/** Runs `work`, and reports any failure as an `output` error: "cannot write `path`". */
export function writing<Result>(path: string, work: () => Result, hint?: string): Result {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof RewardError) throw thrown;
    refuse("output", `cannot write ${path}: ${systemReason(thrown)}`, { hint });
  }
}

/** Opens a file, passes its descriptor to `use`, and always closes it. */
export function withFile(
  path: string,
  flags: string,
  use: (file: number) => void,
  mode?: number,
): void {
  const file = openSync(path, flags, mode);
  try {
    use(file);
  } finally {
    closeSync(file);
  }
}

export function writePieces(file: number, pieces: Pieces): void {
  for (const piece of pieces) writeFileSync(file, piece);
}

/** Replaces a file atomically: writes a temporary file beside it, syncs that, and renames it. */
export function replaceFile(path: string, pieces: Pieces, mode?: number): void {
  const draft = `${path}.${process.pid}.partial`;
  const write = (file: number): void => {
    writePieces(file, pieces);
    fsyncSync(file);
  };
  try {
    withFile(draft, "w", write, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
