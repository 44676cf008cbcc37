import { Random as Seeded } from "../../src/base/random.js";

/** The product's seeded generator, with the draws that only tests need. */
export class Random extends Seeded {
  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
  }

  many<Item>(count: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: count }, (_, index) => make(index));
  }
}
