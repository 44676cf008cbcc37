/** Finds the environment and the policy of a run: shipped, in a module of the user's, or given. */

import { importModule } from "../api/modules.js";
import { refuse } from "../base/diagnostic.js";
import { isObject, show } from "../base/json.js";
import { quote } from "../base/wording.js";
import { asking, type Party } from "./blame.js";
import type { Environment } from "./environment.js";
import { isModule } from "./naming.js";
import type { Policy } from "./policy.js";
import { openNamed } from "./shipped.js";

type Maker = (options: { readonly seed: number }) => unknown;

/** CommonJS that was compiled from a module has its default one level down. */
function defaultOf({ default: found }: Record<string, unknown>): unknown {
  return isObject(found) && found.__esModule ? found.default : found;
}

function make(maker: Maker, seed: number): unknown {
  return /^class\b/.test(String(maker)) ? Reflect.construct(maker, [{ seed }]) : maker({ seed });
}

async function open(party: Party, given: unknown, seed: number): Promise<Record<string, unknown>> {
  let found = given;
  if (typeof given === "string") {
    found = isModule(given)
      ? defaultOf(await importModule(given, party))
      : await openNamed(party, given, seed);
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

function expectEnvironment(part: Record<string, unknown>): void {
  expectFunctions("environment", part, ["reset"]);
  const { maxSteps, maxGames = 1 } = part;
  for (const [name, count] of Object.entries({ maxSteps, maxGames })) {
    if (Number.isSafeInteger(count) && (count as number) >= 1) continue;
    refuse("environment", `${quote(name)} is ${show(count)}, but should be a whole number from 1`);
  }
  const splits = { train: undefined, ...(part.splits as object) };
  for (const [name, tasks] of Object.entries<unknown>(splits)) {
    if (Array.isArray(tasks) && tasks.length > 0) continue;
    refuse("environment", `${quote(`splits.${name}`)} should be an array with at least one task`);
  }
}

function expectPolicy(part: Record<string, unknown>): void {
  if (!Array.isArray(part.abilities)) {
    refuse("policy", "the policy needs `abilities`, an array that may be empty");
  }
  const judging = part.abilities.includes("hindsight") ? ["judge"] : [];
  expectFunctions("policy", part, ["act", "update", "save", "load", ...judging]);
}

/** Opens parts, and closes those that it has opened by name. An object stays its caller's. */
export class Parts {
  private readonly owned: object[] = [];

  environment(given: unknown, seed: number): Promise<Environment> {
    return this.open("environment", given, seed, expectEnvironment);
  }

  policy(given: unknown, seed: number): Promise<Policy> {
    return this.open("policy", given, seed, expectPolicy);
  }

  /** The work is done or has failed by now, so a part that cannot close is no news. */
  async close(): Promise<void> {
    await Promise.allSettled(
      this.owned.splice(0).map(async (part) => (part as { close?(): unknown }).close?.()),
    );
  }

  private async open<Part>(
    party: Party,
    given: unknown,
    seed: number,
    expect: typeof expectPolicy,
  ): Promise<Part> {
    const part = await open(party, given, seed);
    if (typeof given === "string") this.owned.push(part);
    expect(part);
    return part as Part;
  }
}

export async function savePolicy(policy: Policy): Promise<Uint8Array> {
  const saved = await asking("policy", "in `save`", () => policy.save());
  if (!(saved instanceof Uint8Array)) refuse("policy", "`save` should give a Uint8Array");
  return saved;
}

export function loadPolicy(policy: Policy, saved: Uint8Array): Promise<void> {
  return asking("policy", "in `load`", () => policy.load(saved));
}
