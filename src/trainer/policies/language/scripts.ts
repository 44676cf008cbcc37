/** What a language model is shown of an episode, and in what form it answers. */

import { shorten } from "../../../base/wording.js";
import type { View } from "../../environment.js";
import type { Transcript } from "../../policy.js";
import type { Part, Script } from "./model.js";

export const SCRIPT_OPTIONS = {
  /** How many earlier turns a prompt shows. */
  history: 4,
  /** The most tokens of an action or a reply that is written freely. */
  tokens: 256,
  /** Those of the reason before a verdict. */
  reason: 24,
  /** Those of a thought before each action. */
  think: 0,
  /** Whether it may write other actions than the commands on offer. */
  free: false,
};

type ScriptOptions = typeof SCRIPT_OPTIONS;

/** Earlier observations are cut to this many characters, and a longer list of commands is not shown. */
const [RECALLED, MOST_LISTED] = [300, 60];

export const VERDICTS = [" positive", " neutral", " negative"];
export const [APPROVAL, DISAPPROVAL] = [" yes", " no"];

const line = (most: number): Part => ({ most, isLine: true });
const recalled = (text: string): string => shorten(text.replace(/\s+/g, " "), RECALLED);

/** The position before a turn, which may be the next one. */
function positionAt(transcript: Transcript, turn: number, history: number): string[] {
  const { instruction, turns } = transcript;
  const { observation, commands }: View = turns[turn] ?? transcript;
  const earlier = turns.slice(Math.max(turn - history, 0), turn);
  return [
    instruction && `Task: ${instruction}`,
    ...earlier.map(
      (step) =>
        `Observation: ${recalled(step.observation)}\nAction: ${recalled(step.decision.action)}`,
    ),
    observation && `Observation: ${observation}`,
    commands.length > 0 && commands.length <= MOST_LISTED ? `Commands: ${commands.join("; ")}` : "",
  ].filter(Boolean);
}

/** Its last text is the action. With `assesses`, its first are the reason, if any, and the verdict. */
export function actionScript(
  transcript: Transcript,
  assesses: boolean,
  options: ScriptOptions,
): Script {
  const { instruction, observation, commands, turns } = transcript;
  const { history, tokens, reason, think, free } = options;
  // A question, and no game.
  const isReply = commands.length === 0 && observation === "" && turns.length === 0;
  const labelled = (label: string, part: Part): Part[] => [{ given: `${label}:` }, part];
  const before = [
    ...(assesses && reason > 0 ? labelled("Progress", line(reason)) : []),
    ...(assesses ? labelled("Verdict", { among: VERDICTS }) : []),
    ...(think > 0 ? labelled("Thought", line(think)) : []),
  ];
  const request = assesses ? ["First judge your progress as positive, neutral or negative."] : [];
  if (isReply) {
    return {
      prompt: [instruction, ...request].join("\n"),
      parts: [...before, { most: tokens, isLine: false }],
    };
  }
  const action =
    free || commands.length === 0
      ? line(tokens)
      : { among: commands.map((command) => ` ${command}`) };
  return {
    prompt: [...positionAt(transcript, turns.length, history), ...request].join("\n"),
    parts: [...before, ...labelled("Action", action)],
  };
}

/** It has one own token for each turn. */
export function hindsightScript({ instruction, turns }: Transcript): Script {
  const steps = turns.map(
    ({ decision, feedback }, at) =>
      `${at + 1}. ${recalled(decision.action)} -> ${recalled(feedback)}`,
  );
  const question = "For each action, say whether it helped with the task: yes or no.";
  return {
    prompt: [`Task: ${instruction}`, ...steps, question].join("\n"),
    parts: turns.flatMap((_, at) => [{ given: `${at + 1}.` }, { among: [APPROVAL, DISAPPROVAL] }]),
  };
}

export function forecastOf(
  transcript: Transcript,
  turn: number,
  chunk: number,
  { history }: ScriptOptions,
): { prompt: string; text: string } {
  const request = `Write your next ${chunk} actions, one on each line.`;
  const actions = transcript.turns
    .slice(turn, turn + chunk)
    .map(({ decision }) => `${decision.action}\n`);
  return {
    prompt: [...positionAt(transcript, turn, history), request].join("\n"),
    text: actions.join(""),
  };
}
