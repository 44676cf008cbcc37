/** The policy's memory of one episode. All of it is derived from the transcript. */

import type { View } from "../../environment.js";
import {
  Usage,
  type BagByUsage,
  type Command,
  type CommandFeatures,
  type Featurizer,
  type TaskActionSet,
  type TaskFeatures,
} from "./features.js";
import type { Bag } from "./vocabulary.js";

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
  /** The `Usage` of each command, by its index. */
  private readonly usages: number[];
  /** The commands that were taken since the latest new task action. */
  private recent: Command[] = [];
  /** The last command that changed each thing, by the thing's index. */
  private readonly changes: (CommandFeatures | undefined)[] = [];
  private admissible: readonly Command[] = [];

  constructor(
    private readonly featurizer: Featurizer,
    instruction: string,
    private readonly tracksThings: boolean,
  ) {
    this.task = featurizer.task(instruction);
    this.done = featurizer.nothingDone;
    this.usages = new Array<number>(this.task.commandCount).fill(Usage.NEVER);
  }

  inputFor(view: View): NetworkInput {
    const { featurizer, task, done, last, usages } = this;
    const { commands, offered } = task.admissible(view.commands);
    this.admissible = commands;
    while (usages.length < task.commandCount) usages.push(Usage.NEVER);
    const options = commands.map((command) => this.bagsOf(command) + usages[command.index]!);
    const seen = featurizer.observation(view.observation);
    const context =
      last === undefined
        ? [task.bag, seen, done.bag, offered]
        : [task.bag, seen, done.bag, offered, last];
    return { context, options };
  }

  /** Records which of the last input's options was taken. */
  recordChoice(option: number): void {
    const { usages } = this;
    const command = this.admissible[option]!;
    const { index, features, taskAction, thing, changesThing } = command;
    this.last = features.asLastAction + usages[index]!;
    this.isRepeating = usages[index] !== Usage.NEVER;
    if (changesThing && this.tracksThings) this.changes[thing] = features;

    const done = taskAction ? this.done.with(taskAction) : this.done;
    if (done !== this.done) {
      // After a new task action it may pay to repeat earlier commands.
      for (const earlier of this.recent) usages[earlier.index] = Usage.EARLIER;
      this.recent = [];
      this.done = done;
    }
    usages[index] = usages[index]! < Usage.ONCE ? Usage.ONCE : Usage.SEVERAL;
    this.recent.push(command);
  }

  private bagsOf({ features, taskAction, thing }: Command): BagByUsage {
    const change = taskAction && this.changes[thing];
    return change ? features.asOptionAfter(change.state) : features.asOption;
  }
}
