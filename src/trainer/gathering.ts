/** The recipe's inputs decide what is gathered: here they are found, and put into native episodes. */

import { reachable } from "../compiler/dag.js";
import { rootsOf, type Input, type Program } from "../compiler/program.js";
import { refuse } from "../parser/diagnostic.js";
import { didYouMean, listOf, quote } from "../parser/wording.js";
import type { Episode } from "./playing.js";
import { POLICY_INPUTS, type Ability, type Policy } from "./policy.js";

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

const isOwn = (name: string): boolean => name === "logits" || Object.hasOwn(OWN_FIELDS, name);

export class Gathering {
  readonly wants: ReadonlySet<Ability>;
  private readonly inputs: readonly Input[];
  /** Those that the environment has to report. A grader's input may be left to the grader. */
  private readonly required: readonly Input[];
  private readonly readsSteps: boolean;

  constructor(program: Program, policy: Policy) {
    const live = reachable(rootsOf(program));
    const namesOf = (...ops: string[]): string[] =>
      live.flatMap((node) => (ops.includes(node.op) && "name" in node ? node.name : []));
    const [read, graded] = [new Set(namesOf("input", "summary")), new Set(namesOf("grade"))];
    // A grader is asked only where the field is not there.
    const isLeftToGrader = (name: string): boolean => graded.has(name) && isOwn(name);
    this.inputs = [...program.inputs.values()].filter(
      ({ name }) => read.has(name) && !isLeftToGrader(name),
    );
    this.required = this.inputs.filter(
      ({ name, optional }) => !optional && !graded.has(name) && !isOwn(name),
    );
    this.readsSteps = live.some(
      ({ op, level }) => op === "size" || op === "tokens" || level === "step" || level === "token",
    );

    const wants: Ability[] = POLICY_INPUTS.filter((name) => read.has(name) && !graded.has(name));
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
      for (const { name, level } of this.inputs) {
        if (level === "token" || (level === "step") !== isOfStep) continue;
        fields[name] = Object.hasOwn(OWN_FIELDS, name)
          ? OWN_FIELDS[name]!(episode, turn)
          : outcomes[turn]![name];
      }
      return fields;
    };

    const native = fieldsAt(outcomes.length - 1, false);
    native.group = group;
    if (!this.readsSteps) return native;
    native.steps = transcript.turns.map(({ decision }, turn) => {
      const step = fieldsAt(turn, true);
      step.tokens = decision.logits?.map((logits) => ({ logits })) ?? 1;
      return step;
    });
    return native;
  }

  private expectReported(outcome: object): void {
    const lacking = this.required.find(
      ({ name, level }) => level === "token" || !(name in outcome),
    );
    if (!lacking) return;
    const { name, span } = lacking;
    const signals = Object.keys(outcome).filter(
      (key) => !["observation", "commands", "done", name].includes(key),
    );
    refuse(
      "environment",
      `the recipe reads ${quote(name)}, which the environment does not report`,
      {
        span,
        hint:
          didYouMean(name, signals) ??
          `for each step it reports ${listOf(signals.map(quote), "and")}`,
      },
    );
  }
}
