/** Work is limited by a count of operations, so that every machine gives the same answer. */
export class Budget {
  constructor(
    private left: number,
    private readonly parent?: Budget,
  ) {}

  get isSpent(): boolean {
    return this.left <= 0 || (this.parent?.isSpent ?? false);
  }

  spend(operations: number): void {
    this.left -= operations;
    this.parent?.spend(operations);
  }

  /** At most so much of what is left. */
  share(operations: number): Budget {
    return new Budget(operations, this);
  }
}
