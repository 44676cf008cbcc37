/** All that decides how a search turns out. Only one with the same plan may go on in its folder. */

import { basename } from "node:path";
import { expectUnchanged } from "../trainer/run/plan.js";
import { defaultSettingsOf, type Settings } from "../trainer/settings.js";
import { DEFAULTS, type Choices } from "./choices.js";
import { digestOf } from "./fingerprint.js";
import { BASE_FILE, DERL_BASE, type Files } from "./space/base.js";

export interface Plan extends Choices {
  /** Null where the user's command trains. */
  readonly env: string | null;
  readonly policy: string;
  readonly settings: Settings;
  readonly files: Files;
  /** A digest of the command, which may hold a secret, or of the graders' name. It may be mended. */
  readonly scorer: string | undefined;
}

export function scorerOf(command: string | undefined, graders: string | undefined): Plan["scorer"] {
  const name = command ?? (graders && basename(graders));
  return name && digestOf(name);
}

/** What a caller says of the plan. */
export interface Wishes extends Pick<Plan, "env" | "policy" | "scorer"> {
  readonly choices: Partial<Choices>;
  readonly settings: Partial<Settings>;
  readonly files: Files | undefined;
}

export function newPlan({ env, policy, scorer, choices, settings, files }: Wishes): Plan {
  return {
    env,
    policy,
    scorer,
    ...DEFAULTS,
    ...choices,
    settings: { ...defaultSettingsOf(policy), ...settings },
    files: files ?? { [BASE_FILE]: DERL_BASE },
  };
}

/** What is left unsaid stays as it was. Only `rounds` may change, so that a search can go further. */
export function resumedPlan(plan: Plan, wishes: Wishes, storedAt: string): Plan {
  const { env, policy, scorer, settings, files = plan.files } = wishes;
  const { rounds = plan.rounds, ...choices } = wishes.choices;
  expectUnchanged(
    "search",
    storedAt,
    [files, plan.files],
    [
      [
        { env: env ?? "a command", policy, ...choices },
        { ...plan, env: plan.env ?? "a command" },
      ],
      [settings, plan.settings],
    ],
  );
  return rounds === plan.rounds && scorer === plan.scorer ? plan : { ...plan, rounds, scorer };
}
