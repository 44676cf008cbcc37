/**
 * The standard library's signals. Their bounds and directions are written out here, so that the
 * attack does not learn them from the checker.
 */

import type { Level } from "../../../src/parser/syntax.js";
import { input, type Signal } from "./signals.js";

const GOOD = { direction: "good" } as const;
const BAD = { direction: "bad" } as const;

function primitive(name: string, level: Level, reads: Signal[], rest: Partial<Signal>): Signal {
  return { ...input(name, level), kind: "primitive", reads, rounds: rest.type !== "bool", ...rest };
}

function value(name: string, level: Level, type: Signal["type"], reads: Signal[]): Signal {
  return { ...input(name, level, type), kind: "let", reads, rounds: type === "number" };
}

function agent(): Signal[] {
  const progress = { ...input("agent.progress", "step"), ...GOOD };
  const valid = { ...input("agent.valid", "step", "bool"), ...GOOD };
  const action = input("agent.action", "step", "text");
  const repeated = primitive("agent.repeated", "step", [action], { type: "bool", ...BAD });
  return [
    ...[progress, valid, action, repeated],
    { ...input("agent.success", "episode", "bool"), ...GOOD },
    { ...input("agent.score", "episode"), ...GOOD },
    primitive("agent.early", "episode", [progress], GOOD),
    primitive("agent.invalid_share", "episode", [valid], BAD),
    value("agent.idle", "step", "bool", [repeated, progress]),
  ];
}

function math(): Signal[] {
  const texts = ["math.completion", "math.answer"].map((name) => input(name, "episode", "text"));
  return [
    texts[0]!,
    value("math.reference", "episode", "text", texts),
    ...["correct", "has_box", "stepwise", "mentions_answer"].map((name) =>
      primitive(`math.${name}`, "episode", texts, { type: "bool", ...GOOD }),
    ),
  ];
}

function qa(): Signal[] {
  const inputs = [
    input("qa.completion", "episode", "text"),
    input("qa.answers", "episode", "list"),
  ];
  return [
    inputs[1]!,
    value("qa.said", "episode", "text", inputs),
    primitive("qa.exact", "episode", inputs, { type: "bool", ...GOOD }),
    primitive("qa.f1", "episode", inputs, GOOD),
  ];
}

function reasoning(): Signal[] {
  const reads = [input("reasoning.completion", "episode", "text")];
  return [
    value("reasoning.thought", "episode", "text", reads),
    primitive("reasoning.think_format", "episode", reads, { type: "bool", ...GOOD }),
    primitive("reasoning.tag_count", "episode", reads, GOOD),
    primitive("reasoning.step_markers", "episode", reads, GOOD),
    primitive("reasoning.repeated_trigrams", "episode", reads, BAD),
  ];
}

function selfEval(): Signal[] {
  const assessment = input("self_eval.assessment", "step", "text");
  const hindsight = { ...input("self_eval.hindsight", "step"), low: -1 };
  return [
    hindsight,
    primitive("self_eval.guidance", "step", [assessment], { low: -1, rounds: false }),
    value("self_eval.approval", "episode", "number", [hindsight]),
  ];
}

function uncertainty(): Signal[] {
  const logits = input("uncertainty.logits", "token", "logits");
  const primitives = ["spread", "least_confidence", "closeness"].map((name) =>
    primitive(`uncertainty.${name}`, "token", [logits], {}),
  );
  return [
    ...[logits, ...primitives],
    value("uncertainty.of_step", "step", "number", primitives),
    value("uncertainty.of_episode", "episode", "number", primitives),
  ];
}

/** The signals of each module. */
export const LIBRARY = [agent(), math(), qa(), reasoning(), selfEval(), uncertainty()];

const GOAL_NAMES = ["agent.success", "agent.score", "math.correct", "qa.f1"];

/** The rules about directions exempt the goal, so these have none. */
export const LIBRARY_GOALS: Signal[] = LIBRARY.flat()
  .filter(({ name }) => GOAL_NAMES.includes(name))
  .map((signal) => ({ ...signal, direction: undefined }));
