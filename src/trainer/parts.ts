/** Finds the environment and the policy of a run: shipped, in a module of the user's, or given. */

import { basename } from "node:path";
import { importModule } from "../api/modules.js";
import { refuse } from "../parser/diagnostic.js";
import { didYouMean, listOf, quote } from "../parser/wording.js";
import { isObject, show } from "../runtime/values.js";
import { asking, type Party } from "./blame.js";
import type { Environment } from "./environment.js";
import { household } from "./environments/household/household.js";
import { EmbeddedPolicy } from "./policies/embedded/embedded.js";
import type { Policy } from "./policy.js";

type Maker = (options: { readonly seed: number }) => unknown;

const SHIPPED: Readonly<Record<Party, Readonly<Record<string, Maker>>>> = {
  environment: { household },
  policy: { embedded: ({ seed }) => new EmbeddedPolicy(seed) },
};

export const isPath = (name: string): boolean => /[/\\]|\.[cm]?[jt]s$/.test(name);

/** How a run folder knows it again, wherever the module has moved. */
export function nameOfPart(given: unknown): string {
  return typeof given === "string" ? basename(given) : "custom";
}

/** CommonJS that was compiled from a module has its default one level down. */
function defaultOf({ default: found }: Record<string, unknown>): unknown {
  return isObject(found) && found.__esModule ? found.default : found;
}

function make(maker: Maker, seed: number): unknown {
  return /^class\b/.test(String(maker)) ? Reflect.construct(maker, [{ seed }]) : maker({ seed });
}

async function open(party: Party, given: unknown, seed: number): Promise<Record<string, unknown>> {
  let found = given;
  if (typeof given === "string" && isPath(given)) {
    found = defaultOf(await importModule(given, party));
  } else if (typeof given === "string") {
    const names = Object.keys(SHIPPED[party]);
    if (!names.includes(given)) {
      refuse(party, `there is no ${party} ${quote(given)}`, {
        hint:
          didYouMean(given, names) ??
          `name ${listOf(names.map(quote), "or")}, or a module, as in ./mine.js`,
      });
    }
    found = SHIPPED[party][given];
  }
  const part =
    typeof found === "function"
      ? await asking(party, "to start", () => make(found as Maker, seed))
      : found;
  if (isObject(part)) return part;
  refuse(party, `the ${party} is ${show(part)}`, {
    hint: "a module's default export is the object, or a function that makes it",
  });
}

function expectFunctions(
  party: Party,
  part: Record<string, unknown>,
  names: readonly string[],
): void {
  const lacking = names.find((name) => typeof part[name] !== "function");
  if (lacking) refuse(party, `the ${party} needs a function ${quote(lacking)}`);
}

export async function openEnvironment(given: unknown, seed: number): Promise<Environment> {
  const part = await open("environment", given, seed);
  expectFunctions("environment", part, ["reset"]);
  if (!(Number.isSafeInteger(part.maxSteps) && (part.maxSteps as number) >= 1)) {
    refuse(
      "environment",
      `\`maxSteps\` is ${show(part.maxSteps)}, but should be a whole number from 1`,
    );
  }
  const splits = { train: undefined, ...(part.splits as object) };
  for (const [name, tasks] of Object.entries<unknown>(splits)) {
    if (Array.isArray(tasks) && tasks.length > 0) continue;
    refuse("environment", `${quote(`splits.${name}`)} should be an array with at least one task`);
  }
  return part as unknown as Environment;
}

export async function openPolicy(given: unknown, seed: number): Promise<Policy> {
  const part = await open("policy", given, seed);
  if (!Array.isArray(part.abilities)) {
    refuse("policy", "the policy needs `abilities`, an array that may be empty");
  }
  const judging = part.abilities.includes("hindsight") ? ["judge"] : [];
  expectFunctions("policy", part, ["act", "update", "save", "load", ...judging]);
  return part as unknown as Policy;
}

export async function savePolicy(policy: Policy): Promise<Uint8Array> {
  const saved = await asking("policy", "in `save`", () => policy.save());
  if (!(saved instanceof Uint8Array)) refuse("policy", "`save` should give a Uint8Array");
  return saved;
}

export function loadPolicy(policy: Policy, saved: Uint8Array): Promise<void> {
  return asking("policy", "in `load`", () => policy.load(saved));
}
