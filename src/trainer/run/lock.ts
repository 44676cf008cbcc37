/** Keeps two processes from writing one folder. A killed one's lock counts for nothing. */

import { readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { refuse } from "../../base/diagnostic.js";

const LOCK = /^(\d+)\.lock$/;

export const isLock = (name: string): boolean => LOCK.test(name);

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (thrown) {
    return (thrown as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** The folders that this process holds. Its id may also be that of a run that was killed. */
const held = new Set<string>();

/** Each puts down its own mark and then looks for others, so two cannot both go on. Gives the release. */
export function lockFolder(folder: string): () => void {
  const inUse = (pid: number): never =>
    refuse("output", `${folder} is in use by process ${pid}`, {
      hint: `if that is not rewardc, remove ${join(folder, `${pid}.lock`)}`,
    });
  const key = realpathSync(folder);
  if (held.has(key)) inUse(process.pid);

  const own = join(folder, `${process.pid}.lock`);
  writeFileSync(own, "");
  const others = readdirSync(folder)
    .map((name) => Number(LOCK.exec(name)?.[1] ?? process.pid))
    .filter((pid) => pid !== process.pid);
  const rival = others.find(isAlive);
  if (rival !== undefined) {
    rmSync(own);
    inUse(rival);
  }
  for (const pid of others) rmSync(join(folder, `${pid}.lock`), { force: true });

  held.add(key);
  return () => {
    held.delete(key);
    rmSync(own, { force: true });
  };
}
