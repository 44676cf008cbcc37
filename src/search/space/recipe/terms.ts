/**
 * The terms that a candidate may have. They are derived from each signal's level, range, direction
 * and inputs, and name no environment.
 */

import type { Interval } from "../../../base/interval.js";
import { BOOL } from "../../../compiler/types/type.js";
import { VERDICTS } from "../../../parser/syntax.js";
import type { Line } from "../base.js";
import { perEpisode, type Signal } from "../signals.js";
import type { Bound, Bounds } from "./bounds.js";
import type { Shape } from "./tree.js";

/** A candidate has at most one term of a family, so no two of its terms are alike. */
export interface TermFamily {
  readonly name: string;
  readonly shapes: readonly Shape[];
}

/** Where no horizon is known, a term of each step is paid for this many steps' worth at most. */
const NOMINAL_HORIZON = 20;
/** A signal is sparse if its steps add up to at most this many times its highest value. */
const SPARSE_TOTAL = 1.5;

/** An expression, and the range of its values. */
interface Operand {
  readonly text: string;
  readonly range: Interval;
}

const widthOf = ({ low, high }: Interval): number => high - low;
const isUnit = ({ low, high }: Interval): boolean => low === 0 && high === 1;

const assuming = ({ assumption }: Bound): Line[] =>
  assumption === undefined ? [] : [{ kind: "assume", text: `assume ${assumption}` }];

const times = (factor: number, shape: Shape): Shape => ({ ...shape, scale: factor * shape.scale });

/** A value without bounds is squashed, since one extreme episode would outweigh the goal. */
function bounded(text: string, range: Interval): Operand {
  if (Number.isFinite(widthOf(range))) return { text, range };
  return {
    text: `tanh(${text})`,
    range: { low: Math.tanh(range.low), high: Math.tanh(range.high) },
  };
}

/** The signal's value for each step, or undefined if it has one only for the episode. */
function perStep({ name, node, range }: Signal): Operand | undefined {
  if (node.level === "token") return bounded(`mean(${name} per step)`, range);
  return node.level === "step" ? bounded(name, range) : undefined;
}

/** The operand moved into [0, 1]. */
function asShare({ text, range }: Operand): string {
  if (isUnit(range)) return text;
  const shifted =
    range.low === 0 ? text : `(${text} ${range.low < 0 ? "+" : "-"} ${Math.abs(range.low)})`;
  return `${shifted} / ${widthOf(range)}`;
}

function paidOnce({ text, range }: Operand): Shape {
  return { scale: 1 / widthOf(range), body: text, needs: [] };
}

function paidUpTo(limit: number, { text }: Operand): Shape {
  return { scale: 1 / limit, body: `capped(${text}, ${limit})`, needs: [] };
}

/** Pays a little at every step, so that the weight is reached only over the whole horizon. */
function paidThinly(operand: Operand, { horizon }: Bounds): Shape[] {
  const { low, high } = operand.range;
  if (!horizon) return low >= 0 ? [paidUpTo(NOMINAL_HORIZON * high, operand)] : [];
  const width = Math.max(high, 0) - Math.min(low, 0);
  return [{ scale: 1 / (horizon.limit * width), body: operand.text, needs: assuming(horizon) }];
}

/**
 * The ways to pay a signal in itself. A number of each step whose total is unknown may be sparse,
 * as progress is, or dense. Unless the survey has seen which, it gets a shape for each case.
 */
function shapesOf(signal: Signal, bounds: Bounds): Shape[] {
  const operand = signal.node.level === "step" && perStep(signal);
  if (!operand) return [paidOnce(bounded(perEpisode(signal), signal.range))];
  const total = signal.range.low >= 0 && bounds.totalOf(signal);
  if (total) return [{ scale: 1 / total.limit, body: signal.name, needs: assuming(total) }];
  const mayBeSparse = signal.node.type !== BOOL && operand.range.low === 0;
  const sparse = mayBeSparse ? [paidUpTo(operand.range.high, operand)] : [];
  const dense = paidThinly(operand, bounds);
  const seen = mayBeSparse ? bounds.seenTotalOf(signal) : undefined;
  if (seen !== undefined) return seen <= SPARSE_TOTAL * operand.range.high ? sparse : dense;
  const shapes = [...sparse, ...dense];
  return shapes.length > 0 ? shapes : [paidOnce(bounded(perEpisode(signal), signal.range))];
}

function signalFamily(signal: Signal, bounds: Bounds): TermFamily {
  const signs = { good: [1], bad: [-1], either: [1, -1] }[signal.direction ?? "either"];
  return {
    name: signal.name.split(".").at(-1)!,
    shapes: shapesOf(signal, bounds).flatMap((shape) => signs.map((sign) => times(sign, shape))),
  };
}

/**
 * A cost that grows with the steps, and that only successes pay, so that giving up never saves it.
 * The cost takes half of its weight at most, which leaves every success ahead of every failure.
 */
function costOfSuccess(goal: Signal, cost: string, horizon: Bound): Shape {
  const body = `${goal.name} * ${cost}${horizon.limit === 1 ? "" : ` / ${horizon.limit}`}`;
  return { scale: -0.5, body, needs: assuming(horizon) };
}

/**
 * Pays a value that the policy controls only where it makes progress, so that idle steps cannot
 * collect it.
 */
function onProgress(value: Operand, progress: Signal): Shape {
  const body = `min(sum(${asShare(value)} * ${progress.name} per episode), 1)`;
  return { scale: 1, body, needs: [] };
}

/** Pays for the progress that a verdict approves of, and trains the verdict to be calibrated. */
function confirmedVerdict(verdict: Signal, progress: Signal): Shape[] {
  const operand = perStep(verdict);
  if (!operand) return [];
  const kind = VERDICTS.find((name) => verdict.inputs.includes(name))!;
  const text = `advantage(${kind}) = dr_grpo(calibration(${progress.name} > 0, ${asShare(operand)}))`;
  return [{ ...onProgress(operand, progress), needs: [{ kind: "verdictAdvantage", text }] }];
}

function calibratedBelief(belief: Signal, goal: Signal): Shape {
  const believed = asShare(bounded(perEpisode(belief), belief.range));
  return { scale: 0.25, body: `calibration(${goal.name}, ${believed})`, needs: [] };
}

/** The families that tie the policy's own signals to what it achieves. */
function compoundFamilies(goal: Signal, signals: readonly Signal[], bounds: Bounds): TermFamily[] {
  const reading = (inputs: readonly string[]): Signal[] =>
    signals.filter((signal) => signal.inputs.some((input) => inputs.includes(input)));
  const verdicts = reading(VERDICTS);
  const uncertainties = reading(["logits"]).flatMap((signal) => perStep(signal) ?? []);
  const progress = signals.filter(
    ({ node, direction, range }) =>
      node.level === "step" && node.type !== BOOL && direction === "good" && isUnit(range),
  );
  const withProgress = (shapesWith: (progress: Signal) => Shape[]): Shape[] =>
    progress.slice(0, 1).flatMap(shapesWith);
  const { horizon } = bounds;
  const isSuccess = isUnit(goal.range);
  const costsOf = (costs: readonly string[]): Shape[] =>
    isSuccess && horizon ? costs.map((cost) => costOfSuccess(goal, cost, horizon)) : [];

  return [
    { name: "haste", shapes: horizon?.limit === 1 ? [] : costsOf(["episode.steps"]) },
    {
      name: "caution",
      shapes: costsOf(uncertainties.map((unsure) => `sum(${asShare(unsure)} per episode)`)),
    },
    {
      name: "curiosity",
      shapes: withProgress((signal) => uncertainties.map((unsure) => onProgress(unsure, signal))),
    },
    {
      name: "calibration",
      shapes: [
        ...withProgress((signal) => verdicts.flatMap((said) => confirmedVerdict(said, signal))),
        ...(isSuccess ? verdicts.map((belief) => calibratedBelief(belief, goal)) : []),
      ],
    },
  ];
}

/** The goal is the first of `signals`. No two families have one name, and none has the goal's. */
export function termFamiliesOf(
  [goal, ...signals]: readonly Signal[],
  bounds: Bounds,
): TermFamily[] {
  const varying = signals.filter(({ range }) => widthOf(range) > 0);
  const families = [
    ...varying.map((signal) => signalFamily(signal, bounds)),
    ...compoundFamilies(goal!, varying, bounds),
  ];
  const taken = new Set(["outcome"]);
  return families.map(({ name, shapes }) => {
    let unique = name;
    for (let suffix = 2; taken.has(unique); suffix++) unique = `${name}_${suffix}`;
    taken.add(unique);
    return { name: unique, shapes };
  });
}
