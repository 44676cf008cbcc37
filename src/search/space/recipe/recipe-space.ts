/**
 * The space of whole recipes. A candidate chooses its `advantage`, `keep` and `forecast` lines, and
 * then for each family of terms whether to have one, with which weight and on which schedule.
 */

import { format } from "../../../api/format.js";
import type { Random } from "../../../base/random.js";
import type { BaseRecipe, Line } from "../base.js";
import type { Draft, Printed, Space, Tokens } from "../space.js";
import type { Menu } from "./menu.js";
import { fill, Slot, SlotDraft, type Option } from "./slots.js";
import type { TermFamily } from "./terms.js";
import { GAMMA, type LineFamily } from "./training-lines.js";
import { formulaOf, linesOf, type RecipeTree, type Term } from "./tree.js";

const WEIGHTS = [0.1, 0.3, 1];
const GAMMAS = [0.5, 0.8, 0.95];

/** The prior favours short recipes. It expects this many terms besides the goal's. */
const EXPECTED_TERMS = 2;
/** The prior probability that a term has a schedule, or a recipe a `keep` or a `forecast`. */
const EXTRA = 0.25;

const optionsOf = <Value>(values: readonly Value[]): Option<Value>[] =>
  values.map((value) => ({ label: String(value), value }));

/** Adds the option `none`, so that all other options together have the given prior probability. */
function optional<Value>(
  options: readonly Option<Value>[],
  probability: number,
): Option<Value | undefined>[] {
  return [
    { label: "none", value: undefined, prior: 1 - probability },
    ...options.map((option) => ({ ...option, prior: probability / options.length })),
  ];
}

/** Some slots, and the part of the tree that a candidate's choices in them give. */
interface Part<Value> {
  readonly slots: readonly Slot<unknown>[];
  valueIn(tokens: Tokens): Value | undefined;
}

function linePart({ kind, texts }: LineFamily): Part<Line> {
  const probability = kind === "advantage" ? texts.length / (texts.length + 1) : EXTRA;
  const options = texts.map((text) => ({ label: text.slice(text.indexOf("=") + 2), value: text }));
  const line = new Slot(kind, optional(options, probability));
  const isDiscounted = (text: string | undefined): boolean => text?.includes(GAMMA) ?? false;
  const gamma = new Slot(GAMMA, optionsOf(GAMMAS), (earlier) =>
    isDiscounted(line.valueIn(earlier)),
  );
  return {
    slots: texts.some(isDiscounted) ? [line, gamma] : [line],
    valueIn(tokens) {
      const text = line.valueIn(tokens)?.replace(GAMMA, String(gamma.valueIn(tokens)));
      return text === undefined ? undefined : { kind, text };
    },
  };
}

function termPart(
  { name, shapes }: TermFamily,
  probability: number,
  schedules: readonly string[],
): Part<Term> {
  const options = shapes.map((value) => ({
    label: `${value.scale < 0 ? "-" : "+"} ${value.body}`,
    value,
  }));
  const shape = new Slot(`reward ${name}`, optional(options, probability));
  const isPaid = (earlier: Tokens): boolean => shape.valueIn(earlier) !== undefined;
  const weight = new Slot(`${name} weight`, optionsOf(WEIGHTS), isPaid);
  const schedule = new Slot(`${name} schedule`, optional(optionsOf(schedules), EXTRA), isPaid);
  return {
    slots: [shape, weight, schedule],
    valueIn(tokens) {
      const chosen = shape.valueIn(tokens);
      return (
        chosen && {
          name,
          shape: chosen,
          weight: weight.valueIn(tokens)!,
          schedule: schedule.valueIn(tokens),
        }
      );
    },
  };
}

/** A term may rise over the first quarter of a run, or fade over all of it. */
function schedulesFor({ names }: BaseRecipe, steps: number): string[] {
  const calls = { ramp: Math.ceil(steps / 4), cosine_decay: steps };
  return Object.entries(calls).flatMap(([name, end]) =>
    names.has(name) ? [] : `${name}(0, ${end})`,
  );
}

export class RecipeSpace implements Space {
  readonly vocabulary: Tokens;
  readonly empty: Draft;
  readonly prompt: string;
  private readonly lines: readonly Part<Line>[];
  private readonly terms: readonly Part<Term>[];
  private readonly slots: readonly Slot<unknown>[];

  /** `steps` is the length of a full run, to which the schedules are scaled. */
  constructor(
    private readonly base: BaseRecipe,
    private readonly menu: Menu,
    steps: number,
  ) {
    const probability = Math.min(EXPECTED_TERMS / menu.terms.length, 0.5);
    this.lines = menu.lines.map(linePart);
    this.terms = menu.terms.map((family) =>
      termPart(family, probability, schedulesFor(base, steps)),
    );
    this.slots = [...this.lines, ...this.terms].flatMap(({ slots }) => slots);
    this.vocabulary = this.slots.flatMap(({ tokens }) => tokens);
    this.empty = new SlotDraft(this.slots);
    this.prompt = `Choose the parts of a reward recipe. Its goal is ${menu.goal.name}.`;
  }

  sample(random: Random): Tokens {
    return fill(this.slots, [], random);
  }

  mutate(tokens: Tokens, random: Random): Tokens {
    return fill(this.slots, tokens.toSpliced(random.whole(0, tokens.length - 1), 1), random);
  }

  async print(tokens: Tokens): Promise<Printed> {
    const tree: RecipeTree = {
      goal: this.menu.goal,
      terms: this.terms.flatMap((part) => part.valueIn(tokens) ?? []),
      training: this.lines.flatMap((part) => part.valueIn(tokens) ?? []),
    };
    return { formula: formulaOf(tree), source: await format(this.base.withLines(linesOf(tree))) };
  }
}
