import { statSync, type BigIntStats } from "node:fs";

/** The status of the file that a path leads to, if it leads to one. */
export function statusOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** It is the same for all names and links of one file. */
export const identityOf = ({ dev, ino }: BigIntStats): string => `${dev} ${ino}`;
