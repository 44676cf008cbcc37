/** Files as a CI service wants them named: from the checkout, which is the current folder. */

import { isAbsolute, relative, resolve, sep } from "node:path";

/** With `/` between its parts. It is absolute only for a file outside the current folder. */
export function portablePath(path: string): string {
  const inside = relative(".", path);
  const isOutside = isAbsolute(inside) || inside.split(sep)[0] === "..";
  return (isOutside ? resolve(path) : inside).replaceAll(sep, "/");
}
