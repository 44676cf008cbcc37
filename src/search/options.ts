/** What a caller may ask of a search, and the check that they asked it rightly. */

import {
  expectKeys,
  expectOneOf,
  expectRecord,
  expectSeconds,
  expectText,
  expectTypes,
  expectWhole,
} from "../api/options.js";
import { refuse } from "../base/diagnostic.js";
import { show } from "../base/json.js";
import { quote } from "../base/wording.js";
import { SETTING_NAMES, type Settings } from "../trainer/settings.js";
import type { Candidate } from "./candidates.js";
import { DEFAULTS, EXECUTORS, GATES, STRATEGIES, type Choices } from "./choices.js";

export interface SearchOptions extends Partial<Choices>, Partial<Omit<Settings, "rounds">> {
  /** `household`, or the path of a module. A search needs either this or `evaluate`. */
  readonly env?: string;
  /** `embedded`, or the path of a module. */
  readonly policy?: string;
  /** The path of a module whose exports are the graders. */
  readonly graders?: string;
  /** The time limit for one call of a grader, in seconds. Default: 600. */
  readonly graderTimeout?: number;
  /** A shell command that trains on a recipe and prints its score last. */
  readonly evaluate?: string;
  /** The path of a recipe whose goal, assumptions and primitives are searched over. */
  readonly from?: string;
  /** Default: `local`. */
  readonly executor?: (typeof EXECUTORS)[number];
  /** For `local`: trials at once. Default: the cores. */
  readonly workers?: number;
  /** For `ray`: the cluster, and what each trial needs of it, as in `{ CPU: 4, GPU: 1 }`. */
  readonly address?: string;
  readonly resources?: Readonly<Record<string, number>>;
  /** Seconds for one attempt. Default: 600 with the embedded policy, and else a day. */
  readonly timeout?: number;
  /** Further attempts before a trial has failed. Default: 2. */
  readonly retries?: number;
  /** The search's folder. Without one, nothing is kept. */
  readonly out?: string;
  /** Go on with the search in `out`, if it has one. */
  readonly resume?: boolean;
  readonly onRound?: (candidates: readonly Candidate[]) => unknown;
  /** Each is ready to print. */
  readonly onWarning?: (warning: string) => void;
  /** Once it is aborted, the search ends its trials and rejects. */
  readonly signal?: AbortSignal;
}

type Name = keyof SearchOptions;

/** The trainer's own `rounds` keeps its default. */
const SETTINGS = SETTING_NAMES.filter((name) => name !== "rounds");

const TEXTS = [
  "env",
  "policy",
  "optimizer",
  "graders",
  "evaluate",
  "from",
  "address",
  "out",
] as const;
const LEAST = {
  rounds: 1,
  candidates: 1,
  steps: 1,
  finalists: 1,
  freshSeeds: 1,
  seed: 0,
  workers: 1,
  retries: 0,
};
const TYPES = { resume: "boolean", onRound: "function", onWarning: "function" };
const AMONG = { strategy: STRATEGIES, gate: GATES, executor: EXECUTORS };

const NAMES = [
  ...[...TEXTS, ...SETTINGS, "resources", "timeout", "graderTimeout", "signal"],
  ...[LEAST, TYPES, AMONG].flatMap(Object.keys),
];

/** The first option that makes no sense beside the others, and why. `spell` names an option. */
export function conflictIn(
  options: SearchOptions,
  spell: (name: string) => string,
): string | undefined {
  const given = (...names: readonly Name[]): string | undefined =>
    names.filter((name) => options[name] !== undefined).map(spell)[0];
  const [env, evaluate] = [spell("env"), spell("evaluate")];
  if (!given("env", "evaluate")) return `a search needs ${env} or ${evaluate}`;
  const ofTrainer = given("env", "policy", "graders", "graderTimeout", ...SETTINGS);
  if (given("evaluate") && ofTrainer) {
    return `${ofTrainer} cannot go with ${evaluate}, whose command trains`;
  }
  if (options.strategy === "random" && given("optimizer")) {
    return `${spell("optimizer")} cannot go with the strategy random, which learns nothing`;
  }
  const isRay = options.executor === "ray";
  const ofOther = isRay ? given("workers") : given("address", "resources");
  if (ofOther) return `${ofOther} is only for the executor ${isRay ? "local" : "ray"}`;
  return options.resume && !given("out") ? `${spell("resume")} needs ${spell("out")}` : undefined;
}

export function expectOptions(options: SearchOptions): void {
  expectKeys(options, "search", NAMES);
  expectTypes(options, TYPES);
  for (const name of TEXTS) {
    if (options[name] === undefined) continue;
    expectText(options[name], `option ${quote(name)}`);
    if (options[name].trim() === "") refuse("usage", `${quote(name)} is empty`);
  }
  for (const [name, least] of Object.entries(LEAST)) {
    expectWhole(options[name as Name], name, least);
  }
  for (const [name, known] of Object.entries(AMONG)) {
    expectOneOf(options[name as Name], name, known);
  }

  expectSeconds(options.graderTimeout, "graderTimeout");
  const { timeout = 1, resources = {} } = options;
  if (!(typeof timeout === "number" && timeout > 0 && timeout < Infinity)) {
    refuse("usage", `\`timeout\` is ${show(timeout)}, but should be a number above 0`);
  }
  expectRecord(resources, "`resources`");
  for (const [name, amount] of Object.entries(resources)) {
    if (Number.isFinite(amount) && amount >= 0) continue;
    refuse(
      "usage",
      `the resource ${quote(name)} is ${show(amount)}, but should be a number from 0`,
    );
  }
  if (!(options.signal === undefined || options.signal instanceof AbortSignal)) {
    refuse("usage", `\`signal\` is ${show(options.signal)}, but should be an AbortSignal`);
  }
  const conflict = conflictIn(options, quote);
  if (conflict) refuse("usage", conflict);
}

export function choicesIn(options: SearchOptions): Partial<Choices> {
  const given = Object.entries(options).filter(
    ([name, value]) => name in DEFAULTS && value !== undefined,
  );
  return Object.fromEntries(given);
}
