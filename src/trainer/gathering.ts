/** The recipe's inputs decide what is gathered: here they are found, and put into native episodes. */

import { refuse } from "../base/diagnostic.js";
import { didYouMean, listOf, quote } from "../base/wording.js";
import { reachable } from "../compiler/dag.js";
import { rootsOf, type Input, type Program } from "../compiler/program.js";
import { fieldsOf } from "../compiler/sources.js";
import type { Episode } from "./playing.js";
import { POLICY_INPUTS, type Ability, type Decision, type Policy } from "./policy.js";

type Field = (episode: Episode, turn: number) => unknown;

/** What does not come from the environment's outcomes. */
const OWN_FIELDS: Readonly<Record<string, Field>> = {
  action: ({ transcript }, turn) => transcript.turns[turn]!.decision.action,
  observation: ({ transcript }, turn) => transcript.turns[turn]!.observation,
  feedback: ({ transcript }, turn) => transcript.turns[turn]!.feedback,
  assessment: ({ transcript }, turn) => transcript.turns[turn]!.decision.assessment,
  value: ({ transcript }, turn) => transcript.turns[turn]!.decision.value,
  hindsight: ({ hindsight }, turn) => hindsight![turn],
  prompt: ({ transcript }) => transcript.instruction,
  completion: ({ transcript }) =>
    transcript.turns.map(({ decision }) => decision.action).join("\n"),
  reply: ({ transcript }) => transcript.turns.at(-1)!.decision.action,
};

const OF_THE_EPISODE = ["prompt", "completion", "reply"];

/** An input of the same name at another level is the environment's. */
function isOwn({ name, level }: Input): boolean {
  if (name === "logits" || name === "logprob") return level === "token";
  return Object.hasOwn(OWN_FIELDS, name) && (level === "step") !== OF_THE_EPISODE.includes(name);
}

function expectSuppliable(input: Input): void {
  const { name, level, span } = input;
  if (level === "token" && !isOwn(input)) {
    refuse("input", "in training, `logits` and `logprob` are the only inputs that tokens have", {
      span,
    });
  }
  if (["tokens", "steps", "group"].includes(name)) {
    refuse("input", `in training, ${quote(name)} is a field of the rollouts' own`, {
      span,
      hint: "give the signal another name",
    });
  }
}

function tokensOf({ logits, logprob }: Decision): object[] | number {
  const tokens = logits ?? logprob;
  return tokens?.map((_, index) => ({ logits: logits?.[index], logprob: logprob?.[index] })) ?? 1;
}

export class Gathering {
  readonly wants: ReadonlySet<Ability>;
  private readonly inputs: readonly Input[];
  /** Those that only the environment can give. */
  private readonly signals: readonly Input[];
  private readonly readsSteps: boolean;

  constructor(program: Program, policy: Policy) {
    const { read, graded } = fieldsOf(program);
    // A grader is asked only where the field is not there.
    this.inputs = [...program.inputs.values()].filter(
      (input) => read.has(input.name) && !(graded.has(input.name) && isOwn(input)),
    );
    const ungraded = this.inputs.filter(({ name }) => !graded.has(name));
    ungraded.forEach(expectSuppliable);
    this.signals = ungraded.filter((input) => !isOwn(input));
    this.readsSteps = reachable(rootsOf(program)).some(
      ({ op, level }) => op === "size" || op === "tokens" || level === "step" || level === "token",
    );

    const own = this.inputs.filter(isOwn).map(({ name }) => name);
    const wants: Ability[] = POLICY_INPUTS.filter((name) => own.includes(name));
    if (program.outputs.forecast) wants.push("forecast");
    this.wants = new Set(wants);
    const lacking = wants.find((ability) => !policy.abilities.includes(ability));
    if (!lacking) return;
    const { span } = program.inputs.get(lacking) ?? program.outputs.forecast!.weight;
    refuse("policy", `the recipe needs ${quote(lacking)}, which the policy's \`abilities\` lack`, {
      span,
    });
  }

  toNative(episode: Episode, group: number): object {
    const { outcomes, transcript } = episode;
    this.expectReported(outcomes.at(-1)!);
    const fieldsAt = (turn: number, isOfStep: boolean): Record<string, unknown> => {
      const fields: Record<string, unknown> = {};
      for (const input of this.inputs) {
        const { name, level } = input;
        if (level === "token" || (level === "step") !== isOfStep) continue;
        fields[name] = isOwn(input) ? OWN_FIELDS[name]!(episode, turn) : outcomes[turn]![name];
      }
      return fields;
    };

    const native = fieldsAt(outcomes.length - 1, false);
    native.group = group;
    if (!this.readsSteps) return native;
    native.steps = transcript.turns.map(({ decision }, turn) => {
      const step = fieldsAt(turn, true);
      step.tokens = tokensOf(decision);
      return step;
    });
    return native;
  }

  /** An optional input may be left out, unless it looks misspelt. */
  private expectReported(outcome: object): void {
    for (const { name, span, optional } of this.signals) {
      if (name in outcome) continue;
      const reported = Object.keys(outcome).filter(
        (key) => !["observation", "commands", "done"].includes(key),
      );
      const unread = reported.filter((key) => !this.inputs.some((input) => input.name === key));
      const guess = didYouMean(name, unread);
      if (optional && !guess) continue;
      refuse(
        "environment",
        `the recipe reads ${quote(name)}, which the environment does not report`,
        {
          span,
          hint: guess ?? `for each step it reports ${listOf(reported.map(quote), "and")}`,
        },
      );
    }
  }
}
