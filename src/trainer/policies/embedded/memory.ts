/** The policy's memory of one episode. All of it is derived from the transcript. */

import type { View } from "../../environment.js";
import type { Command, Featurizer, TaskActionSet, TaskFeatures, Usage } from "./features.js";
import type { Bag } from "./weights.js";

/** The network's input for one decision. */
export interface NetworkInput {
  readonly context: readonly Bag[];
  /** The features of each admissible command. */
  readonly options: readonly Bag[];
}

export class Memory {
  readonly task: TaskFeatures;
  /** The task actions (see `features.ts`) that the episode has taken. */
  done: TaskActionSet;
  /** The features of the last action. */
  last: Bag | undefined;
  /** Whether the episode had taken the last action before. */
  isRepeating = false;
  /**
   * The phase goes up with each new task action, after which it may pay to repeat earlier commands.
   */
  private phase = 1;
  /**
   * By a command's index: the phase in which it was last taken, and whether it was repeated in that
   * phase.
   */
  private readonly phases: number[] = [];
  private readonly repeated: boolean[] = [];

  constructor(
    private readonly featurizer: Featurizer,
    instruction: string,
  ) {
    this.task = featurizer.task(instruction);
    this.done = featurizer.nothingDone;
  }

  inputFor({ observation, commands }: View): NetworkInput {
    const { featurizer, task, last } = this;
    const admissible = task.admissible(commands);
    const options = admissible.commands.map(
      (command) => command.features.asOption[this.usageOf(command)]!,
    );
    const context = [
      task.bag,
      featurizer.observation(observation),
      this.done.bag,
      admissible.offered,
    ];
    if (last) context.push(last);
    return { context, options };
  }

  recordAction(action: string): void {
    const command = this.task.command(action);
    const { index, features } = command;
    const use = this.usageOf(command);
    this.last = features.asLastAction[use];
    this.isRepeating = use > 0;

    const done = features.taskAction ? this.done.with(features.taskAction) : this.done;
    if (done !== this.done) this.phase++;
    this.done = done;
    while (this.phases.length <= index) this.repeated[this.phases.push(0) - 1] = false;
    this.repeated[index] = this.phases[index] === this.phase;
    this.phases[index] = this.phase;
  }

  private usageOf({ index }: Command): Usage {
    const phase = index < this.phases.length ? this.phases[index] : 0;
    return phase === 0 ? 0 : phase !== this.phase ? 1 : this.repeated[index] ? 3 : 2;
  }
}
