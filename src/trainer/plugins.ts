/**
 * Opens and validates plugins. A plugin is given as a shipped name, a module's path or an object.
 */

import { importModule } from "../api/modules.js";
import { refuse } from "../base/diagnostic.js";
import { isObject, show } from "../base/json.js";
import { quote } from "../base/wording.js";
import { isJavaScriptModule } from "../experiment/plugin-spec.js";
import type { Environment } from "./environment.js";
import type { Policy } from "./policy.js";
import { openShipped } from "./shipped.js";
import { callUserCode, type PluginKind } from "./user-code.js";

type Factory = (options: { readonly seed: number }) => unknown;

/** A module that was transpiled to CommonJS has its default export one level down. */
function defaultExportOf({ default: value }: Record<string, unknown>): unknown {
  return isObject(value) && value.__esModule ? value.default : value;
}

function instantiate(factory: Factory, seed: number): unknown {
  return /^class\b/.test(String(factory))
    ? Reflect.construct(factory, [{ seed }])
    : factory({ seed });
}

async function open(
  kind: PluginKind,
  nameOrObject: unknown,
  seed: number,
): Promise<Record<string, unknown>> {
  let objectOrFactory = nameOrObject;
  if (typeof nameOrObject === "string") {
    objectOrFactory = isJavaScriptModule(nameOrObject)
      ? defaultExportOf(await importModule(nameOrObject, kind))
      : await openShipped(kind, nameOrObject, seed);
  }
  const plugin =
    typeof objectOrFactory === "function"
      ? await callUserCode(kind, "to start", () => instantiate(objectOrFactory as Factory, seed))
      : objectOrFactory;
  if (isObject(plugin)) return plugin;
  refuse(kind, `the ${kind} is ${show(plugin)}`, {
    hint: "a module's default export is the object, or a function that makes it",
  });
}

function expectFunctions(
  kind: PluginKind,
  plugin: Record<string, unknown>,
  names: readonly string[],
): void {
  const missing = names.find((name) => typeof plugin[name] !== "function");
  if (missing) refuse(kind, `the ${kind} needs a function ${quote(missing)}`);
}

function expectEnvironment(plugin: Record<string, unknown>): void {
  expectFunctions("environment", plugin, ["reset"]);
  const { maxSteps, maxGames = 1 } = plugin;
  for (const [name, count] of Object.entries({ maxSteps, maxGames })) {
    if (Number.isSafeInteger(count) && (count as number) >= 1) continue;
    refuse("environment", `${quote(name)} is ${show(count)}, but should be a whole number from 1`);
  }
  const splits = { train: undefined, ...(plugin.splits as object) };
  for (const [name, tasks] of Object.entries<unknown>(splits)) {
    if (Array.isArray(tasks) && tasks.length > 0) continue;
    refuse("environment", `${quote(`splits.${name}`)} should be an array with at least one task`);
  }
}

function expectPolicy(plugin: Record<string, unknown>): void {
  if (!Array.isArray(plugin.abilities)) {
    refuse("policy", "the policy needs `abilities`, an array that may be empty");
  }
  const forHindsight = plugin.abilities.includes("hindsight") ? ["judge"] : [];
  expectFunctions("policy", plugin, ["act", "update", "save", "load", ...forHindsight]);
}

/**
 * Opens plugins, and closes those that it opened by name. An object is left to its owner to close.
 */
export class Plugins {
  private readonly owned: object[] = [];

  environment(nameOrObject: unknown, seed: number): Promise<Environment> {
    return this.open("environment", nameOrObject, seed, expectEnvironment);
  }

  policy(nameOrObject: unknown, seed: number): Promise<Policy> {
    return this.open("policy", nameOrObject, seed, expectPolicy);
  }

  /**
   * Errors are ignored: the run has already succeeded or failed, and they would hide its result.
   */
  async close(): Promise<void> {
    await Promise.allSettled(
      this.owned.splice(0).map(async (plugin) => (plugin as { close?(): unknown }).close?.()),
    );
  }

  private async open<Plugin>(
    kind: PluginKind,
    nameOrObject: unknown,
    seed: number,
    expect: typeof expectPolicy,
  ): Promise<Plugin> {
    const plugin = await open(kind, nameOrObject, seed);
    if (typeof nameOrObject === "string") this.owned.push(plugin);
    expect(plugin);
    return plugin as Plugin;
  }
}
