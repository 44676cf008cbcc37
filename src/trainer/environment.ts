/** The interface of an environment. It is public API. */

export type Awaitable<Value> = Value | Promise<Value>;

export interface Environment<Task = unknown> {
  /**
   * The tasks of each split. Training draws from `train`, a search chooses by `validation`, and
   * `Policy.ground` is fitted on `warmup`. Any other split is a test set.
   */
  readonly splits: Readonly<Record<string, readonly Task[]>>;
  /** An episode is truncated after this many steps. */
  readonly maxSteps: number;
  /** The most games that may be open at once. Default: any number. */
  readonly maxGames?: number;
  /**
   * For a signal of each step, the most that it adds up to in one episode, as in `{ progress: 1 }`.
   * A search assumes these bounds in its recipes.
   */
  readonly maxTotals?: Readonly<Record<string, number>>;
  /**
   * Starts a game. Many may be open at once. A game must draw all its randomness from `seed`, which
   * the episodes of a group share.
   */
  reset(task: Task, seed: number): Awaitable<Game>;
  /** Called at the end of a run, if the run opened the environment by its name or path. */
  close?(): Awaitable<void>;
}

/** What the agent sees before it acts. */
export interface View {
  readonly observation: string;
  /** The admissible actions. The array is empty if any text is an action. */
  readonly commands: readonly string[];
}

export interface Game extends View {
  /** The task, in words. */
  readonly instruction: string;
  step(action: string): Awaitable<Outcome>;
}

/**
 * The result of one step. A recipe can read any further field by its name: an input at step level
 * gets each step's value, and any other input gets the last step's.
 */
export interface Outcome extends View {
  readonly done: boolean;
  readonly success: boolean;
  readonly [signal: string]: unknown;
}
