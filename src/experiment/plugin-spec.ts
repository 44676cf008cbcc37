/**
 * Parses the text that names an environment, a policy or an optimizer: `KIND`, `KIND:NAME` or a
 * path, followed by any number of `,option=value`.
 */

import { basename } from "node:path";
import { expectWhole } from "../api/options.js";
import type { Code } from "../base/codes.js";
import { refuse } from "../base/diagnostic.js";
import { didYouMean, listOf, quote } from "../base/wording.js";

export type PluginOptions = Readonly<Record<string, string | number | boolean>>;

export interface PluginSpec {
  /** The text before the colon, or the whole path of a module. */
  readonly kind: string;
  readonly name: string | undefined;
  readonly options: PluginOptions;
}

function parseValue(text: string): PluginOptions[string] {
  if (text === "true" || text === "false") return text === "true";
  return /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text;
}

export function parsePluginSpec(text: string): PluginSpec {
  const [head, ...settings] = text.split(/,(?=[a-z_]\w*=)/i) as [string, ...string[]];
  // A kind has at least two letters, so that a Windows drive such as `C:` is not taken for one.
  const [, kind = head, name] = /^([a-z][a-z-]+):(.*)$/s.exec(head) ?? [];
  const pairs = settings.map((setting) => setting.split(/=(.*)/s) as [string, string]);
  return {
    kind,
    name,
    options: Object.fromEntries(pairs.map(([key, value]) => [key, parseValue(value)])),
  };
}

export function isJavaScriptModule(text: string): boolean {
  const { kind } = parsePluginSpec(text);
  return !isPythonModule(text) && /[/\\]|\.[cm]?[jt]s$/.test(kind);
}

export const isPythonModule = (text: string): boolean => parsePluginSpec(text).kind.endsWith(".py");

/** These options affect only resource use, so they may change when a run is resumed. */
const RESOURCE_OPTIONS = /,(?:batch|device|games)=[^,]*/g;

/**
 * The name under which a config stores a plugin. It leaves out a module's directory, so that the
 * module can move.
 */
export function storedNameOf(plugin: unknown): string {
  if (typeof plugin !== "string") return "custom";
  if (isJavaScriptModule(plugin)) return basename(plugin);
  const { kind } = parsePluginSpec(plugin);
  return isPythonModule(plugin)
    ? basename(kind) + plugin.slice(kind.length)
    : plugin.replace(RESOURCE_OPTIONS, "");
}

/**
 * Checks the options and fills in their defaults. Each option must have the type of its default. A
 * number must be whole, and at least 1 unless `mayBeZero` lists it.
 */
export function withDefaults<Known extends PluginOptions>(
  code: Code,
  options: PluginOptions,
  defaults: Known,
  mayBeZero: readonly (keyof Known)[] = [],
): Known {
  const known = Object.keys(defaults);
  for (const [name, value] of Object.entries(options)) {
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
  return { ...defaults, ...options };
}
