/** The prompts that a language model gets for an episode, and the forms of its answers. */

import { shorten } from "../../../base/wording.js";
import type { Script, ScriptPart } from "../../../workers/language-model.js";
import type { View } from "../../environment.js";
import type { Transcript } from "../../policy.js";

export const SCRIPT_OPTIONS = {
  /** How many earlier turns a prompt shows. */
  history: 4,
  /** The most tokens of an action or a reply that is written freely. */
  tokens: 256,
  /** The most tokens of the reason before a verdict. */
  reason: 24,
  /** The most tokens of a thought before each action. */
  think: 0,
  /** Whether the model may write actions other than the admissible commands. */
  free: false,
};

type ScriptOptions = typeof SCRIPT_OPTIONS;

/** Earlier observations and actions are cut to this length. */
const MAX_HISTORY_CHARACTERS = 300;
/** A longer list of commands is left out of the prompt. */
const MAX_LISTED_COMMANDS = 60;

export const VERDICTS = [" positive", " neutral", " negative"];
export const [APPROVAL, DISAPPROVAL] = [" yes", " no"];

const line = (most: number): ScriptPart => ({ most, isLine: true });
const abbreviate = (text: string): string =>
  shorten(text.replace(/\s+/g, " "), MAX_HISTORY_CHARACTERS);

/** The lines of the prompt before a turn. `turn` may be the one that is yet to be played. */
function promptLinesAt(transcript: Transcript, turn: number, history: number): string[] {
  const { instruction, turns } = transcript;
  const { observation, commands }: View = turns[turn] ?? transcript;
  const earlier = turns.slice(Math.max(turn - history, 0), turn);
  return [
    instruction && `Task: ${instruction}`,
    ...earlier.map(
      (step) =>
        `Observation: ${abbreviate(step.observation)}\nAction: ${abbreviate(step.decision.action)}`,
    ),
    observation && `Observation: ${observation}`,
    commands.length > 0 && commands.length <= MAX_LISTED_COMMANDS
      ? `Commands: ${commands.join("; ")}`
      : "",
  ].filter(Boolean);
}

/**
 * The last text of the answer is the action. With `assesses`, the first are the reason, if any, and
 * the verdict.
 */
export function actionScript(
  transcript: Transcript,
  assesses: boolean,
  options: ScriptOptions,
): Script {
  const { instruction, observation, commands, turns } = transcript;
  const { history, tokens, reason, think, free } = options;
  // A single question, such as a math problem, gets a plain reply with no "Action:" label.
  const isReply = commands.length === 0 && observation === "" && turns.length === 0;
  const labelled = (label: string, part: ScriptPart): ScriptPart[] => [
    { given: `${label}:` },
    part,
  ];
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
    prompt: [...promptLinesAt(transcript, turns.length, history), ...request].join("\n"),
    parts: [...before, ...labelled("Action", action)],
  };
}

/** Asks for a verdict on each turn. Each verdict is exactly one sampled token. */
export function hindsightScript({ instruction, turns }: Transcript): Script {
  const steps = turns.map(
    ({ decision, feedback }, at) =>
      `${at + 1}. ${abbreviate(decision.action)} -> ${abbreviate(feedback)}`,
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
    prompt: [...promptLinesAt(transcript, turn, history), request].join("\n"),
    text: actions.join(""),
  };
}
