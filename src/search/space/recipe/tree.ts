/** A candidate of the recipe space as a tree, and its printing as a person would write it. */

import { significant } from "../../../base/wording.js";
import type { Line } from "../base.js";
import type { Signal } from "../signals.js";

/** A way to pay a signal. With the weight 1, it moves an episode's total by at most 1. */
export interface Shape {
  /** The factor that gives `body` that scale, and its sign. */
  readonly scale: number;
  readonly body: string;
  /** The lines that the term needs: the bounds that it relies on, or a verdict's advantage. */
  readonly needs: readonly Line[];
}

export interface Term {
  readonly name: string;
  readonly shape: Shape;
  /** The most that the term moves the total, where the goal's whole range counts as 1. */
  readonly weight: number;
  /** A factor in [0, 1] that changes over training. */
  readonly schedule: string | undefined;
}

export interface RecipeTree {
  readonly goal: Signal;
  readonly terms: readonly Term[];
  /** The `advantage`, `keep` and `forecast` lines that differ from the defaults. */
  readonly training: readonly Line[];
}

/** Rounds toward 0 to two digits, so that a term never exceeds its weight. */
function rounded(value: number): number {
  const unit = 10 ** (Math.floor(Math.log10(Math.abs(value))) - 1);
  return Number(significant(Math.trunc(Number(significant(value / unit, 12))) * unit, 2));
}

function product(coefficient: number, ...factors: readonly (string | undefined)[]): string {
  const size = Math.abs(coefficient);
  const text = [size === 1 ? undefined : String(size), ...factors].filter(Boolean).join(" * ");
  return coefficient < 0 ? `-${text}` : text;
}

/**
 * The name and expression of each term. The goal's term comes first, and is worth as much as all
 * others together, so that no failure can outrank a success.
 */
function rewardsOf({ goal, terms }: RecipeTree): [name: string, expression: string][] {
  const others = terms.reduce((sum, { weight }) => sum + weight, 0);
  const goalWidth = goal.range.high - goal.range.low;
  return [
    ["outcome", product(Number(significant(Math.max(others, 1), 6)), goal.name)],
    ...terms.map(({ name, shape, weight, schedule }): [string, string] => [
      name,
      product(rounded(weight * shape.scale * goalWidth), schedule, shape.body),
    ]),
  ];
}

/** The lines that a candidate adds to its base. What several terms need is written once. */
export function linesOf(tree: RecipeTree): Line[] {
  const needs = new Map(
    tree.terms.flatMap(({ shape }) => shape.needs).map((line) => [line.text, line]),
  );
  const rewards = rewardsOf(tree).map(([name, expression]): Line => ({
    kind: "reward",
    text: `reward ${name} = ${expression}`,
  }));
  return [...rewards, ...tree.training, ...needs.values()];
}

/** The sum of the terms, and then the other lines, on one line. */
export function formulaOf(tree: RecipeTree): string {
  const sum = rewardsOf(tree)
    .map(([, expression]) => expression)
    .join(" + ")
    .replaceAll("+ -", "- ");
  return [sum, ...tree.training.map(({ text }) => text)].join("; ");
}
