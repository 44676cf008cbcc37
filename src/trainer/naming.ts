/** How a part is named on the command line: `KIND`, `KIND:NAME` or a path, and then `,option=value`s. */

import { basename } from "node:path";
import { expectWhole } from "../api/options.js";
import type { Code } from "../base/codes.js";
import { refuse } from "../base/diagnostic.js";
import { didYouMean, listOf, quote } from "../base/wording.js";

export type Options = Readonly<Record<string, string | number | boolean>>;

export interface Naming {
  /** Or the path. */
  readonly kind: string;
  readonly name: string | undefined;
  readonly options: Options;
}

function valueOf(text: string): Options[string] {
  if (text === "true" || text === "false") return text === "true";
  return /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text;
}

export function namingOf(text: string): Naming {
  const [head, ...settings] = text.split(/,(?=[a-z_]\w*=)/i) as [string, ...string[]];
  // One letter would be a drive.
  const [, kind = head, name] = /^([a-z][a-z-]+):(.*)$/s.exec(head) ?? [];
  const pairs = settings.map((setting) => setting.split(/=(.*)/s) as [string, string]);
  return {
    kind,
    name,
    options: Object.fromEntries(pairs.map(([key, value]) => [key, valueOf(value)])),
  };
}

/** Whether it names a JavaScript module of the user's. */
export function isModule(text: string): boolean {
  const { kind } = namingOf(text);
  return !isPython(text) && /[/\\]|\.[cm]?[jt]s$/.test(kind);
}

export const isPython = (text: string): boolean => namingOf(text).kind.endsWith(".py");

/** These say how a part runs and not what it does, so they may change when a run goes on. */
const INCIDENTAL = /,(?:batch|device|games)=[^,]*/g;

/** How a run folder knows it again, wherever a module has moved. */
export function nameOfPart(given: unknown): string {
  if (typeof given !== "string") return "custom";
  if (isModule(given)) return basename(given);
  const { kind } = namingOf(given);
  return isPython(given)
    ? basename(kind) + given.slice(kind.length)
    : given.replace(INCIDENTAL, "");
}

/** Each option has the type of its default. A number is whole, and at least 1 unless it `mayBeZero`. */
export function withDefaults<Known extends Options>(
  code: Code,
  given: Options,
  defaults: Known,
  mayBeZero: readonly (keyof Known)[] = [],
): Known {
  const known = Object.keys(defaults);
  for (const [name, value] of Object.entries(given)) {
    if (!known.includes(name)) {
      const all =
        known.length > 0 ? `its options are ${listOf(known.map(quote), "and")}` : "it has none";
      refuse(code, `there is no option ${quote(name)}`, { hint: didYouMean(name, known) ?? all });
    }
    const type = typeof defaults[name];
    if (type === "number") expectWhole(value, name, mayBeZero.includes(name) ? 0 : 1);
    else if (typeof value !== type) {
      refuse(code, `${quote(name)} is ${value}, but should be a ${type}`);
    }
  }
  return { ...defaults, ...given };
}
