/** What a world has to offer to be trained in. This has to keep working for good. */

export type Awaitable<Value> = Value | Promise<Value>;

export interface Environment<Task = unknown> {
  /**
   * `train` is trained on. `validation` is for choosing among runs, and `warmup` for grounding a
   * policy's verdicts. The others are tests.
   */
  readonly splits: Readonly<Record<string, readonly Task[]>>;
  /** An episode that is not done by then is cut off. */
  readonly maxSteps: number;
  /** The most games that may be open at once. Default: any number. */
  readonly maxGames?: number;
  /** Many games may be open at once. All chance in one has to come from `seed`, which a group shares. */
  reset(task: Task, seed: number): Awaitable<Game>;
  /** It is called when a run that has opened the environment by name is over. */
  close?(): Awaitable<void>;
}

/** Those on which a trained policy is measured. */
export function testedSplits({ splits }: Environment): string[] {
  return Object.keys(splits).filter((split) => split !== "train" && split !== "warmup");
}

/** What the agent sees before it acts. */
export interface View {
  readonly observation: string;
  /** Empty where any text is an action. */
  readonly commands: readonly string[];
}

export interface Game extends View {
  /** The task, in words. */
  readonly instruction: string;
  step(action: string): Awaitable<Outcome>;
}

/** A recipe reads any further field by its name: at step level each, and else the last step's. */
export interface Outcome extends View {
  readonly done: boolean;
  readonly success: boolean;
  readonly [signal: string]: unknown;
}
