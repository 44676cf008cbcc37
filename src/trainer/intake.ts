/** What a user's environment and policy hand over: checked, and copied before it can change. */

import { refuse } from "../base/diagnostic.js";
import { isObject, show } from "../base/json.js";
import { quote } from "../base/wording.js";
import type { Game, Outcome, View } from "./environment.js";
import type { Ability, Decision } from "./policy.js";

export function viewOf(game: Game): View & Pick<Game, "instruction"> {
  if (typeof game?.instruction !== "string" || typeof game.step !== "function") {
    refuse(
      "environment",
      "`reset` should give a game, with an `instruction` and a function `step`",
    );
  }
  const { instruction, observation } = game;
  return { instruction, observation, commands: commandsOf(game, "reset") };
}

export function outcomeOf(given: Outcome): Outcome {
  if (typeof given?.done !== "boolean" || typeof given.success !== "boolean") {
    refuse("environment", "`step` should give an object in which `done` and `success` are bools");
  }
  const outcome = { ...given };
  // An instance of a class may have its signals as getters.
  for (
    let type = Object.getPrototypeOf(given);
    type && type !== Object.prototype;
    type = Object.getPrototypeOf(type)
  ) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(type))) {
      if (get) outcome[name] = given[name];
    }
  }
  outcome.commands = commandsOf(given, "step", given.done);
  return outcome;
}

function commandsOf(
  { observation, commands }: View,
  callee: string,
  isOver = false,
): readonly string[] {
  if (typeof observation !== "string") {
    refuse(
      "environment",
      `${quote(callee)} gave ${show(observation)} as \`observation\`, which should be a text`,
    );
  }
  if (isOver) return [];
  if (areTexts(commands)) return Object.isFrozen(commands) ? commands : [...commands];
  refuse("environment", `${quote(callee)} should give \`commands\`: an array of texts`);
}

/** V8 runs `every` many times slower on a frozen array. */
function areTexts(items: unknown): items is readonly string[] {
  if (!Array.isArray(items)) return false;
  for (let at = 0; at < items.length; at++) if (typeof items[at] !== "string") return false;
  return true;
}

const PARTS = {
  assessment: (decision) => typeof decision.assessment === "string",
  logits: (decision) => Array.isArray(decision.logits),
  logprob: ({ logprob, logits = logprob }) =>
    Array.isArray(logprob) && logprob.length === logits!.length,
  value: (decision) => Number.isFinite(decision.value),
} satisfies Partial<Record<Ability, (decision: Decision) => boolean>>;

export function expectDecisions(
  decisions: readonly Decision[],
  count: number,
  wants: ReadonlySet<Ability>,
): void {
  const isSound = (decision: Decision): boolean =>
    typeof decision?.action === "string" &&
    (decision.logits === undefined || PARTS.logits(decision));
  if (!Array.isArray(decisions) || decisions.length !== count || !decisions.every(isSound)) {
    refuse(
      "policy",
      "`act` should give an object with an `action` for each transcript, and any `logits` as an array",
    );
  }
  for (const name of wants) {
    if (name === "hindsight" || name === "forecast" || decisions.every(PARTS[name])) continue;
    refuse("policy", `${quote(name)} is wanted, and \`act\` gave a decision without a sound one`);
  }
}

/** Of what `update` gives, only numbers are logged. */
export function numbersIn(report: unknown): Record<string, number> {
  const entries = isObject(report) ? Object.entries(report) : [];
  return Object.fromEntries(
    entries.filter((entry): entry is [string, number] => Number.isFinite(entry[1])),
  );
}
