/**
 * Numbers features, and the sets of them whose embeddings the network adds up, which are called bags
 * (as in PyTorch's `EmbeddingBag`). The numbers depend on what the process saw first, so no result
 * may depend on them.
 */

export interface Feature {
  readonly name: string;
  /** Whether the feature describes the state, or something that is scored in a state. */
  readonly kind: "context" | "output";
}

/** An index into `Vocabulary.bags`. */
export type Bag = number;

export class Vocabulary {
  readonly features: Feature[] = [];
  /** Each bag's features, as indexes into `features`. */
  readonly bags: (readonly number[])[] = [];
  private readonly ids = new Map<string, number>();

  /** Adds a bag. Consecutive calls give consecutive numbers. */
  bag(kind: Feature["kind"], names: readonly string[]): Bag {
    return this.bags.push(names.map((name) => this.idOf(name, kind))) - 1;
  }

  private idOf(name: string, kind: Feature["kind"]): number {
    if (!this.ids.has(name)) this.ids.set(name, this.features.push({ name, kind }) - 1);
    return this.ids.get(name)!;
  }
}
