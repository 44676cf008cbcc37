/** Names files as CI services expect: relative to the checkout, which is the current folder. */

import { isAbsolute, relative, resolve, sep } from "node:path";

/** Returns a path with `/` as its separator. It is absolute only outside the current folder. */
export function portablePath(path: string): string {
  const inside = relative(".", path);
  const isOutside = isAbsolute(inside) || inside.split(sep)[0] === "..";
  return (isOutside ? resolve(path) : inside).replaceAll(sep, "/");
}
