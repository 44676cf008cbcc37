/** Plays episodes side by side, a turn at a time. */

import { refuse } from "../parser/diagnostic.js";
import { show } from "../runtime/values.js";
import { asking, askingEach } from "./blame.js";
import type { Environment, Game, Outcome, View } from "./environment.js";
import type { Decision, Policy, Request, Turn } from "./policy.js";

export interface Episode {
  /** What the policy is shown. */
  readonly transcript: {
    readonly instruction: string;
    readonly turns: Turn[];
    observation: string;
    commands: readonly string[];
  };
  /** One for each turn. */
  readonly outcomes: Outcome[];
  hindsight?: readonly number[];
}

export function hasSucceeded({ outcomes }: Episode): boolean {
  return Boolean(outcomes.at(-1)!.success);
}

interface Running extends Episode {
  readonly game: Game;
}

/** One episode for each task. */
export async function play(
  environment: Environment,
  policy: Policy,
  tasks: readonly unknown[],
  request: Request,
): Promise<Episode[]> {
  const games = await askingEach(
    tasks,
    () => "in `reset`",
    (task) => environment.reset(task),
  );
  const episodes = games.map(begin);

  let running = episodes;
  for (let turn = 0; turn < environment.maxSteps && running.length > 0; turn++) {
    const transcripts = running.map(({ transcript }) => transcript);
    const decisions = await asking("policy", "in `act`", () => policy.act(transcripts, request));
    expectDecisions(decisions, running.length);
    const outcomes = await askingEach(
      running,
      ({ transcript }) => `at step ${turn} of ${show(transcript.instruction)}`,
      ({ game }, index) => game.step(decisions[index]!.action),
    );
    running = running.filter((episode, index) =>
      advance(episode, decisions[index]!, outcomes[index]!),
    );
  }
  return episodes;
}

function begin(game: Game): Running {
  if (typeof game?.instruction !== "string" || typeof game.step !== "function") {
    refuse(
      "environment",
      "`reset` should give a game, with an `instruction` and a function `step`",
    );
  }
  expectView(game, "reset");
  const { instruction, observation, commands } = game;
  return { game, transcript: { instruction, turns: [], observation, commands }, outcomes: [] };
}

/** Gives whether the episode goes on. */
function advance({ transcript, outcomes }: Episode, decision: Decision, outcome: Outcome): boolean {
  if (typeof outcome?.done !== "boolean" || typeof outcome.success !== "boolean") {
    refuse("environment", "`step` should give an object in which `done` and `success` are bools");
  }
  expectView(outcome, "step", outcome.done);
  const { observation, commands } = transcript;
  transcript.turns.push({ observation, commands, decision, feedback: outcome.observation });
  transcript.observation = outcome.observation;
  transcript.commands = outcome.commands;
  // A game may give the same object again, with other values.
  outcomes.push({ ...outcome });
  return !outcome.done;
}

function expectView({ observation, commands }: View, callee: string, isOver = false): void {
  if (typeof observation !== "string") {
    refuse(
      "environment",
      `\`${callee}\` gave ${show(observation)} as \`observation\`, which should be a text`,
    );
  }
  if ((!isOver && typeof commands?.[0] !== "string") || typeof commands === "string") {
    refuse(
      "environment",
      `\`${callee}\` should give \`commands\`: an array with at least one text`,
    );
  }
}

function expectDecisions(decisions: readonly Decision[], count: number): void {
  const isSound = Array.isArray(decisions) && decisions.length === count;
  if (isSound && decisions.every((decision) => typeof decision?.action === "string")) return;
  refuse("policy", "`act` should give an object with an `action` for each transcript");
}
