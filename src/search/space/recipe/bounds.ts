/**
 * The known bounds on an episode: how many steps it has, and what a signal adds up to over them.
 * They come from the base recipe's `assume` lines and from the environment.
 */

import { textOf } from "../../../base/source.js";
import type { Specification } from "../../../compiler/lower/specification.js";
import type { Expression } from "../../../parser/syntax.js";
import type { Survey } from "../../../trainer/session.js";
import type { Signal } from "../signals.js";
import { entryFor } from "../supply.js";

export interface Bound {
  readonly limit: number;
  /** The condition that a candidate assumes in order to rely on it, unless the base does already. */
  readonly assumption: string | undefined;
}

const withoutSpace = (text: string): string => text.replace(/\s+/g, "");

export class Bounds {
  /** The limit of each `assume QUANTITY <= LIMIT` in the base, by the quantity's text. */
  private readonly assumed = new Map<string, number>();

  constructor(
    private readonly specification: Specification,
    private readonly survey: Survey | undefined,
  ) {
    for (const declaration of specification.program.namespace.tree.declarations) {
      if (declaration.kind === "assume") this.read(declaration.value);
    }
  }

  /** The most steps that an episode has. */
  get horizon(): Bound | undefined {
    return this.boundOn("episode.steps", this.survey?.maxSteps);
  }

  /** The most that a signal of each step adds up to. */
  totalOf({ name, node }: Signal): Bound | undefined {
    const declared = node.op === "input" ? entryFor(node.name, this.survey?.maxTotals) : undefined;
    return this.boundOn(`sum(${name} per episode)`, declared);
  }

  /** The largest total that the survey saw of a signal. It is a hint, and no bound. */
  seenTotalOf({ node }: Signal): number | undefined {
    return node.op === "input" ? entryFor(node.name, this.survey?.seen)?.numbers?.total : undefined;
  }

  private boundOn(quantity: string, ofEnvironment: number | undefined): Bound | undefined {
    const assumed = this.assumed.get(withoutSpace(quantity));
    if (assumed !== undefined && assumed > 0 && assumed <= (ofEnvironment ?? Infinity)) {
      return { limit: assumed, assumption: undefined };
    }
    return ofEnvironment
      ? { limit: ofEnvironment, assumption: `${quantity} <= ${ofEnvironment}` }
      : undefined;
  }

  private read(condition: Expression): void {
    if (condition.kind !== "binary") return;
    const { operator, left, right } = condition;
    if (operator === "and") [left, right].forEach((part) => this.read(part));
    if (operator !== "<=" && operator !== "<") return;
    const { params } = this.specification.program;
    const limit = right.kind === "literal" ? right.value : params.get(textOf(right.span))?.value;
    if (typeof limit === "number") this.assumed.set(withoutSpace(textOf(left.span)), limit);
  }
}
