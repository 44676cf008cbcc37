/** All that decides how a run turns out. Only a run with the same plan may go on in its folder. */

import { refuse } from "../../base/diagnostic.js";
import { quote } from "../../base/wording.js";
import type { Program } from "../../compiler/program.js";
import { defaultSettingsOf, type Settings } from "../settings.js";

const DEFAULT_STEPS = 100;

export interface Plan {
  /** The user's own files, by the prefix of their names. The recipe's is empty. */
  readonly files: Readonly<Record<string, string>>;
  readonly env: string;
  readonly policy: string;
  readonly seed: number;
  /** This alone may change, so that a run can be made longer. */
  readonly steps: number;
  readonly params: Readonly<Record<string, number>>;
  readonly settings: Settings;
}

/** What a caller says of the plan. */
export interface Wishes extends Pick<Plan, "files" | "env" | "policy" | "params"> {
  readonly seed: number | undefined;
  readonly steps: number | undefined;
  readonly settings: Partial<Settings>;
}

/** The standard library is left out: a later release may mend it. */
export function filesOf({ namespace }: Program): Plan["files"] {
  const modules = new Set([namespace]);
  for (const { tree, uses } of modules) {
    for (const found of tree.declarations) {
      if (found.kind === "use" && found.isFile) modules.add(uses.get(found.name.value)!);
    }
  }
  return Object.fromEntries([...modules].map(({ prefix, tree }) => [prefix, tree.source.text]));
}

export function newPlan({ seed = 0, steps = DEFAULT_STEPS, settings, ...rest }: Wishes): Plan {
  return { ...rest, seed, steps, settings: { ...defaultSettingsOf(rest.policy), ...settings } };
}

type Pair = readonly [now: object, then: object];

/** Refuses to go on where the files differ, or a value that is given now. */
export function expectUnchanged(
  noun: string,
  storedAt: string,
  files: Pair,
  values: readonly Pair[],
): void {
  const cannot = (cause: string): never =>
    refuse("resume", `the ${noun} cannot go on, because ${cause}`, {
      hint: `${storedAt} has what it was started with; for a new ${noun}, name another folder`,
    });
  if (JSON.stringify(files[0]) !== JSON.stringify(files[1])) cannot("its recipe has changed");

  for (const [now, then] of values) {
    const before = new Map(Object.entries(then));
    for (const [name, value] of Object.entries(now)) {
      if (value === undefined || value === before.get(name)) continue;
      cannot(`${quote(name)} is ${value} now, and was ${before.get(name) ?? "not set"}`);
    }
  }
}

/** What is left unsaid stays as it was. */
export function resumedPlan(plan: Plan, wishes: Wishes, storedAt: string): Plan {
  const { env, policy, seed, settings, params, files } = wishes;
  expectUnchanged(
    "run",
    storedAt,
    [files, plan.files],
    [
      [{ env, policy, seed }, plan],
      [settings, plan.settings],
      [params, plan.params],
    ],
  );
  return { ...plan, steps: wishes.steps ?? plan.steps };
}
