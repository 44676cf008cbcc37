import { readSync } from "node:fs";
import { constants, gunzipSync } from "node:zlib";
import { withFile } from "./writing.js";

const HEAD_BYTES = 4096;

/**
 * The first few kilobytes of a regular file as text, decompressed if the file is gzipped. Returns
 * "" if the file cannot be read.
 */
export function headOf(path: string): string {
  let head = Buffer.alloc(HEAD_BYTES);
  try {
    withFile(path, "r", (file) => (head = head.subarray(0, readSync(file, head))));
    const isGzipped = head[0] === 0x1f && head[1] === 0x8b;
    return (
      isGzipped ? gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH }) : head
    ).toString();
  } catch {
    return "";
  }
}
