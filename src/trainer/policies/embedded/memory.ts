/** What the policy keeps in mind of one episode, all of it from the transcript. */

import type { View } from "../../environment.js";
import type { Command, Deeds, Reader, Task, Use } from "./reading.js";
import type { Bag } from "./weights.js";

/** What the network is given for one decision. */
export interface Position {
  readonly context: readonly Bag[];
  /** One for each command. */
  readonly options: readonly Bag[];
}

export class Memory {
  readonly task: Task;
  done: Deeds;
  /** The last action as a feature, and whether the episode had taken it before. */
  last: Bag | undefined;
  isRepeating = false;
  /** It counts the new deeds. After one, it may be worth going to the same places again. */
  private phase = 1;
  /** For each command: the phase in which it was last taken, and whether more than once in it. */
  private readonly phases: number[] = [];
  private readonly again: boolean[] = [];

  constructor(
    private readonly reader: Reader,
    instruction: string,
  ) {
    this.task = reader.task(instruction);
    this.done = reader.nothingDone;
  }

  look({ observation, commands }: View): Position {
    const { reader, task, last } = this;
    const menu = task.menu(commands);
    const options = menu.commands.map((command) => command.meaning.asOption[this.useOf(command)]!);
    const context = [task.bag, reader.observation(observation), this.done.bag, menu.offered];
    if (last) context.push(last);
    return { context, options };
  }

  note(action: string): void {
    const command = this.task.command(action);
    const { index, meaning } = command;
    const use = this.useOf(command);
    this.last = meaning.asLastAction[use];
    this.isRepeating = use > 0;

    const done = meaning.deed ? this.done.with(meaning.deed) : this.done;
    if (done !== this.done) this.phase++;
    this.done = done;
    while (this.phases.length <= index) this.again[this.phases.push(0) - 1] = false;
    this.again[index] = this.phases[index] === this.phase;
    this.phases[index] = this.phase;
  }

  private useOf({ index }: Command): Use {
    const phase = index < this.phases.length ? this.phases[index] : 0;
    return phase === 0 ? 0 : phase !== this.phase ? 1 : this.again[index] ? 3 : 2;
  }
}
