/**
 * Turns a transcript's texts into bags of features. A task action is a command that acts on
 * something that the instruction names.
 *
 * A word that occurs in the instruction is replaced by its role there. For "put the mug on the
 * desk", the command "take mug from shelf" has the pattern "take <inner> -". Such patterns
 * generalize to things and kinds of task that training never had.
 */

import type { Bag, Weights } from "./weights.js";

const STOP_WORDS = new Set(
  "a an and at from in into is it of on some the to under with you".split(" "),
);

/**
 * How an episode has used a command: 0 never, 1 only before its latest new task action, 2 once
 * since then, 3 several times since then.
 */
export type Usage = 0 | 1 | 2 | 3;

/** Lower-cases a text, and drops its numbers, stop words and plural endings. */
function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => word.replace(/(?<=..[^s])s$/, ""));
}

function cached<Value>(
  table: Map<string, Value>,
  key: string,
  make: (key: string) => Value,
): Value {
  if (!table.has(key)) table.set(key, make(key));
  return table.get(key)!;
}

/**
 * The features of a command. They are shared by all tasks in which its words have the same roles.
 */
export interface CommandFeatures {
  /** Undefined unless one of the command's objects is a word of the instruction. */
  readonly taskAction: TaskAction | undefined;
  /**
   * The features as a command to choose, and as the previous action. Both are indexed by `Usage`.
   */
  readonly asOption: readonly Bag[];
  readonly asLastAction: readonly Bag[];
}

/** The patterns of a command that acts on something that the instruction names. */
export type TaskAction = readonly string[];

export interface Command {
  /** The command's index among all that were seen under one instruction. */
  readonly index: number;
  readonly features: CommandFeatures;
}

export interface AdmissibleActions {
  readonly commands: readonly Command[];
  /** The features of the task actions among the commands. */
  readonly offered: Bag;
}

/** An interned set of task actions. It caches the sets that result from adding one more. */
export class TaskActionSet {
  private readonly successors = new Map<TaskAction, TaskActionSet>();
  readonly bag: Bag;

  constructor(
    private readonly featurizer: Featurizer,
    private readonly label: string,
    private readonly features: readonly string[] = [],
  ) {
    this.bag = featurizer.weights.bag("context", features);
  }

  with(taskAction: TaskAction): TaskActionSet {
    let extended = this.successors.get(taskAction);
    if (extended) return extended;
    const added = taskAction.map((pattern) => `${this.label} ${pattern}`);
    const features = [...new Set([...this.features, ...added])].sort();
    extended = cached(
      this.featurizer.sets,
      features.join(),
      () => new TaskActionSet(this.featurizer, this.label, features),
    );
    this.successors.set(taskAction, extended);
    return extended;
  }
}

/** An instruction, and the features of the commands that were seen under it. */
export class TaskFeatures {
  readonly bag: Bag;
  private readonly words: readonly string[];
  private readonly commands = new Map<string, Command>();
  private readonly admissibleCache = new WeakMap<readonly string[], AdmissibleActions>();

  constructor(
    private readonly featurizer: Featurizer,
    instruction: string,
  ) {
    const words = (this.words = wordsOf(instruction));
    const features = ["bias", `length ${words.length}`, ...words.map((word) => `task ${word}`)];
    this.bag = featurizer.weights.bag("context", features);
  }

  command(text: string): Command {
    let command = this.commands.get(text);
    if (!command) {
      command = { index: this.commands.size, features: this.featuresOf(text) };
      this.commands.set(text, command);
    }
    return command;
  }

  /** The result is cached for a frozen array, which cannot change. */
  admissible(texts: readonly string[]): AdmissibleActions {
    let result = this.admissibleCache.get(texts);
    if (result) return result;
    const commands = texts.map((text) => this.command(text));
    let offered = this.featurizer.nothingOffered;
    for (const { features } of commands) {
      if (features.taskAction) offered = offered.with(features.taskAction);
    }
    result = { commands, offered: offered.bag };
    if (Object.isFrozen(texts)) this.admissibleCache.set(texts, result);
    return result;
  }

  private roleOf(word: string): string {
    const index = this.words.indexOf(word);
    if (index < 0) return "-";
    if (index === 0) return "<first>";
    return index === this.words.length - 1 ? "<last>" : "<inner>";
  }

  private featuresOf(text: string): CommandFeatures {
    const { featurizer } = this;
    const [verb = "", ...objects] = cached(featurizer.words, text, wordsOf);
    const roles = objects.map((word) => this.roleOf(word));
    const patterns = [verb, this.roleOf(verb)].map((head) => [head, ...roles].join(" "));
    const otherWords = objects
      .filter((_, at) => roles[at] === "-")
      .map((word) => `${verb} "${word}"`);

    return cached(featurizer.commandFeatures, [...patterns, ...otherWords].join(), () => {
      const inUse = (use: number): string[] =>
        [verb, ...patterns].map((name) => `${name} used ${use}`);
      const bagsOf = (
        kind: "context" | "output",
        label: string,
        common: readonly string[],
      ): Bag[] =>
        [0, 1, 2, 3].map((use) =>
          featurizer.weights.bag(
            kind,
            [...common, `used ${use}`, ...inUse(use)].map((name) => `${label} ${name}`),
          ),
        );
      const isTaskAction = roles.some((role) => role !== "-");
      return {
        taskAction: isTaskAction
          ? cached(featurizer.taskActions, patterns.join(), () => patterns)
          : undefined,
        asOption: bagsOf("output", "do", [`${verb}:`, ...patterns, ...otherWords]),
        asLastAction: bagsOf("context", "last", patterns),
      };
    });
  }
}

/** Holds only caches: equal texts give equal bags, whenever they are first seen. */
export class Featurizer {
  readonly words = new Map<string, string[]>();
  readonly commandFeatures = new Map<string, CommandFeatures>();
  readonly taskActions = new Map<string, TaskAction>();
  readonly sets = new Map<string, TaskActionSet>();
  readonly nothingDone: TaskActionSet;
  readonly nothingOffered: TaskActionSet;
  private readonly tasks = new Map<string, TaskFeatures>();
  private readonly observations = new Map<string, Bag>();
  private readonly endings = new Map<string, Bag>();

  constructor(readonly weights: Weights) {
    this.nothingDone = new TaskActionSet(this, "done");
    this.nothingOffered = new TaskActionSet(this, "offered");
  }

  get size(): number {
    return this.tasks.size + this.observations.size + this.endings.size + this.sets.size;
  }

  task(instruction: string): TaskFeatures {
    return cached(this.tasks, instruction, () => new TaskFeatures(this, instruction));
  }

  observation(text: string): Bag {
    const bag = this.observations.get(text);
    if (bag) return bag;
    const features = [...new Set(wordsOf(text))].map((word) => `saw ${word}`);
    return cached(this.observations, text, () => this.weights.bag("context", features));
  }

  /** The features of an episode's last observation, and of its length on a log scale. */
  ending(text: string, turns: number): Bag {
    const length = `ended after ${Math.floor(Math.log2(turns + 1))}`;
    return cached(this.endings, `${length} ${text}`, () =>
      this.weights.bag("output", [
        length,
        ...new Set(wordsOf(text).map((word) => `ended ${word}`)),
      ]),
    );
  }
}
