/**
 * A candidate as a sequence of choices. Each slot offers some tokens, and may be open only after
 * certain earlier choices, as a term's weight is only after the term.
 */

import type { Random } from "../../../base/random.js";
import type { Draft, Tokens } from "../space.js";

export interface Option<Value> {
  readonly label: string;
  readonly value: Value;
  /** The option's weight in the prior. Default: 1. */
  readonly prior?: number;
}

export class Slot<Value> {
  private readonly options: ReadonlyMap<string, Option<Value>>;

  constructor(
    name: string,
    options: readonly Option<Value>[],
    readonly isOpen: (earlier: Tokens) => boolean = () => true,
  ) {
    this.options = new Map(options.map((option) => [`${name}: ${option.label}`, option]));
  }

  get tokens(): Tokens {
    return [...this.options.keys()];
  }

  offers(token: string): boolean {
    return this.options.has(token);
  }

  /** The value that a candidate chose here, or undefined if the slot was not open. */
  valueIn(tokens: Tokens): Value | undefined {
    return this.options.get(tokens.find((token) => this.offers(token)) ?? "")?.value;
  }

  draw(random: Random): string {
    const priors = [...this.options.values()].map(({ prior = 1 }) => prior);
    return this.tokens[random.weighted(priors)]!;
  }
}

type Slots = readonly Slot<unknown>[];

/** Fills each open slot with its token in `kept`, or else with a draw from the prior. */
export function fill(slots: Slots, kept: Tokens, random: Random): Tokens {
  const tokens: string[] = [];
  for (const slot of slots) {
    if (slot.isOpen(tokens)) {
      tokens.push(kept.find((token) => slot.offers(token)) ?? slot.draw(random));
    }
  }
  return tokens;
}

export class SlotDraft implements Draft {
  /** The slot that the next token fills, or undefined once all are filled. */
  private readonly next: Slot<unknown> | undefined;

  constructor(
    private readonly slots: Slots,
    readonly tokens: Tokens = [],
    from = 0,
  ) {
    this.next = slots.slice(from).find((slot) => slot.isOpen(tokens));
  }

  get canEnd(): boolean {
    return this.next === undefined;
  }

  with(token: string): SlotDraft | undefined {
    const { slots, next, tokens } = this;
    if (!next?.offers(token)) return undefined;
    return new SlotDraft(slots, [...tokens, token], slots.indexOf(next) + 1);
  }

  /** Which slot is to be filled, and which have been filled with a value. */
  features(): boolean[] {
    const { next, tokens } = this;
    return this.slots.flatMap((slot) => [slot === next, slot.valueIn(tokens) !== undefined]);
  }
}
