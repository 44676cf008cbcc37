/** An audit reads its input more than once, so piped input is first copied to a temporary file. */

import { createReadStream, createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { refuse } from "../base/diagnostic.js";
import { systemReason } from "../base/files/reasons.js";
import type { Listing, RolloutFile } from "../rollouts/listing.js";

export async function withSpooled<Result>(
  listing: Listing,
  work: (listing: Listing) => Promise<Result>,
): Promise<Result> {
  if (listing.files.every(({ size }) => size !== undefined)) return work(listing);
  const folder = mkdtempSync(join(tmpdir(), "rewardc-"));
  try {
    const files: RolloutFile[] = [];
    for (const file of listing.files) {
      files.push(
        file.size === undefined ? await copied(file, join(folder, `${files.length}`)) : file,
      );
    }
    return await work({ ...listing, files });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function copied({ name, path: from }: RolloutFile, path: string): Promise<RolloutFile> {
  const copy = createWriteStream(path);
  try {
    await pipeline(from === undefined ? process.stdin : createReadStream(from), copy);
  } catch (thrown) {
    refuse("rollouts", `cannot copy ${name} to ${tmpdir()}: ${systemReason(thrown)}`);
  }
  return { name, path, size: copy.bytesWritten, isPiped: true };
}
