/**
 * Keeps two processes from writing one folder, with a lock file for each process id. The lock of a
 * dead process is ignored.
 */

import { readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { refuse } from "../base/diagnostic.js";

const LOCK = /^(\d+)\.lock$/;

export const isLock = (name: string): boolean => LOCK.test(name);

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (thrown) {
    return (thrown as NodeJS.ErrnoException).code === "EPERM";
  }
}

/**
 * The folders that this process has locked. A lock file cannot tell, because a killed run may have
 * had the same process id.
 */
const lockedFolders = new Set<string>();

/**
 * Locks the folder, and returns a function that unlocks it. A process writes its own lock file
 * before it looks for others, so two processes cannot both succeed.
 */
export function lockFolder(folder: string): () => void {
  const inUse = (pid: number): never =>
    refuse("output", `${folder} is in use by process ${pid}`, {
      hint: `if that is not rewardc, remove ${join(folder, `${pid}.lock`)}`,
    });
  const key = realpathSync(folder);
  if (lockedFolders.has(key)) inUse(process.pid);

  const lockFile = join(folder, `${process.pid}.lock`);
  writeFileSync(lockFile, "");
  const others = readdirSync(folder)
    .map((name) => Number(LOCK.exec(name)?.[1] ?? process.pid))
    .filter((pid) => pid !== process.pid);
  const holder = others.find(isAlive);
  if (holder !== undefined) {
    rmSync(lockFile);
    inUse(holder);
  }
  for (const pid of others) rmSync(join(folder, `${pid}.lock`), { force: true });

  lockedFolders.add(key);
  return () => {
    lockedFolders.delete(key);
    rmSync(lockFile, { force: true });
  };
}
