import { fileURLToPath } from "node:url";

/** A file that is shipped with rewardc. This holds from `src/api` as from `dist/lib`. */
export function pathInPackage(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
