/**
 * Numbers features, and the sets of them whose embeddings the network adds up, which are called bags
 * (as in PyTorch's `EmbeddingBag`). The numbers depend on what the process saw first, so no result
 * may depend on them.
 */

import { grown } from "./vectors.js";

export interface Feature {
  readonly name: string;
  /** Whether the feature describes the state, or something that is scored in a state. */
  readonly kind: "context" | "output";
}

/** A bag's number in its vocabulary. */
export type Bag = number;

export class Vocabulary {
  readonly features: Feature[] = [];
  /** Bag `n` has the features whose indexes are in `members`, from `bounds[n]` to `bounds[n + 1]`. */
  members = new Int32Array(0);
  bounds = new Int32Array(1);
  bagCount = 0;
  private readonly ids = new Map<string, number>();

  /** Adds a bag. Consecutive calls give consecutive numbers. */
  bag(kind: Feature["kind"], names: readonly string[]): Bag {
    const bag = this.bagCount++;
    const start = this.bounds[bag]!;
    const end = start + names.length;
    if (end > this.members.length) this.members = grown(this.members, end);
    if (bag + 1 === this.bounds.length) this.bounds = grown(this.bounds, bag + 1);
    names.forEach((name, at) => (this.members[start + at] = this.idOf(name, kind)));
    this.bounds[bag + 1] = end;
    return bag;
  }

  private idOf(name: string, kind: Feature["kind"]): number {
    if (!this.ids.has(name)) this.ids.set(name, this.features.push({ name, kind }) - 1);
    return this.ids.get(name)!;
  }
}
