import { statSync, type BigIntStats } from "node:fs";

/** The result of `stat` for a path, or undefined if the call fails. */
export function statusOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** A key that is the same for every path and link to one file: its device and inode. */
export const identityOf = ({ dev, ino }: BigIntStats): string => `${dev} ${ino}`;
