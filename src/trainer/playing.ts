/** Plays episodes side by side, a turn at a time. */

import { show } from "../base/json.js";
import { asking, askingEach } from "./blame.js";
import type { Environment, Game, Outcome } from "./environment.js";
import { expectDecisions, outcomeOf, viewOf } from "./intake.js";
import type { Decision, Policy, Request, Turn } from "./policy.js";

export interface Start {
  readonly split: string;
  /** The task's, in that split. */
  readonly index: number;
  readonly seed: number;
}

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
  return outcomes.at(-1)!.success;
}

interface Running extends Episode {
  readonly game: Game;
}

export async function play(
  environment: Environment,
  policy: Policy,
  starts: readonly Start[],
  request: Request,
): Promise<Episode[]> {
  const { maxGames = starts.length } = environment;
  const batches: Episode[][] = [];
  for (let first = 0; first < starts.length; first += maxGames) {
    batches.push(
      await playTogether(environment, policy, starts.slice(first, first + maxGames), request),
    );
  }
  return batches.flat();
}

async function playTogether(
  environment: Environment,
  policy: Policy,
  starts: readonly Start[],
  request: Request,
): Promise<Episode[]> {
  const episodes = await askingEach(
    starts,
    ({ split, index }) => `in \`reset\`, on task ${index} of ${show(split)}`,
    ({ split, index, seed }) => environment.reset(environment.splits[split]![index], seed),
    begin,
  );

  let running = episodes;
  for (let turn = 0; turn < environment.maxSteps && running.length > 0; turn++) {
    const transcripts = running.map(({ transcript }) => transcript);
    const decisions = await asking("policy", "in `act`", () => policy.act(transcripts, request));
    expectDecisions(decisions, running.length, request.wants);
    const outcomes = await askingEach(
      running,
      ({ transcript }) => `at step ${turn} of ${show(transcript.instruction)}`,
      ({ game }, index) => game.step(decisions[index]!.action),
      outcomeOf,
    );
    running = running.filter((episode, index) =>
      advance(episode, decisions[index]!, outcomes[index]!),
    );
  }
  return episodes;
}

function begin(game: Game): Running {
  const { instruction, observation, commands } = viewOf(game);
  return { game, transcript: { instruction, turns: [], observation, commands }, outcomes: [] };
}

/** Gives whether the episode goes on. */
function advance({ transcript, outcomes }: Episode, decision: Decision, outcome: Outcome): boolean {
  const { observation, commands } = transcript;
  transcript.turns.push({ observation, commands, decision, feedback: outcome.observation });
  transcript.observation = outcome.observation;
  transcript.commands = outcome.commands;
  outcomes.push(outcome);
  return !outcome.done;
}
