/**
 * A semaphore: at most `limit` tasks run at once, and the others start in the order of their
 * arrival.
 */
export class Limiter {
  private open = 0;
  private readonly waiting = new Set<() => void>();

  constructor(readonly limit: number) {}

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.open < this.limit) this.open++;
    else await new Promise<void>((start) => this.waiting.add(start));
    try {
      return await work();
    } finally {
      const [next] = this.waiting;
      if (next && this.waiting.delete(next)) next();
      else this.open--;
    }
  }
}
