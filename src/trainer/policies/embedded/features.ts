/**
 * Turns a transcript's texts into bags of features. A task action is a command that acts on
 * something that the instruction names.
 *
 * A word that occurs in the instruction is replaced by its role there. For "put the mug on the
 * desk", the command "take mug from shelf" has the pattern "take <inner> -". Such patterns
 * generalize to things and kinds of task that training never had.
 *
 * Features hold no numbers, so "mug 1" and "mug 2" start out alike. What tells them apart is their
 * history. A command with two objects, such as "put mug 1 on desk", leaves the first in a state,
 * which is the command's pattern. A task action has separate features for each state of its thing,
 * so that what it learned of an untouched mug does not apply to one that is already on the desk.
 */

import { Vocabulary, type Bag, type Feature } from "./vocabulary.js";
import { objectsOf, wordsOf } from "./words.js";

/** A featurizer is replaced once it holds this many bags and commands. */
const MAX_ENTRIES = 300_000;

/**
 * How an episode has used a command: never, only before its latest new task action, once since then,
 * or several times since then.
 */
export const Usage = { NEVER: 0, EARLIER: 1, ONCE: 2, SEVERAL: 3 } as const;

/** The first of four consecutive bags. Adding a `Usage` to it gives the bag for that usage. */
export type BagByUsage = Bag;

function cached<Value>(
  table: Map<string, Value>,
  key: string,
  make: (key: string) => Value,
): Value {
  let value = table.get(key);
  if (value === undefined) table.set(key, (value = make(key)));
  return value;
}

/** A command's pattern with its verb, and with its verb's role. */
type Patterns = readonly [withVerb: string, withRole: string];

/** The patterns of a command that acts on something that the instruction names. */
export type TaskAction = Patterns;

/**
 * The features of a command. They are shared by all tasks in which its words have the same roles.
 */
export class CommandFeatures {
  /** The features as a command to choose, while its thing is in no state. */
  readonly asOption: BagByUsage;
  readonly asLastAction: BagByUsage;
  private readonly asOptionByState = new Map<string, BagByUsage>();

  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly verb: string,
    private readonly patterns: Patterns,
    private readonly otherWords: readonly string[],
  ) {
    this.asOption = this.optionBags("");
    this.asLastAction = this.bagsOf("context", (usage) =>
      [...patterns, ...this.verbUsage(usage), ...this.patternUsage(usage)].map(
        (name) => `last ${name}`,
      ),
    );
  }

  /** The state in which the command leaves its thing. */
  get state(): string {
    return this.patterns[1];
  }

  asOptionAfter(state: string): BagByUsage {
    let bags = this.asOptionByState.get(state);
    if (bags === undefined) {
      this.asOptionByState.set(state, (bags = this.optionBags(` after ${state}`)));
    }
    return bags;
  }

  /** A repeat is a repeat in any state, so the verb's usage has no suffix. */
  private optionBags(suffix: string): BagByUsage {
    const inState = (name: string): string => name + suffix;
    return this.bagsOf("output", (usage) =>
      [
        ...[`${this.verb}:`, ...this.patterns, ...this.otherWords].map(inState),
        ...this.verbUsage(usage),
        ...this.patternUsage(usage).map(inState),
      ].map((name) => `do ${name}`),
    );
  }

  private verbUsage(usage: number): string[] {
    return [`used ${usage}`, `${this.verb} used ${usage}`];
  }

  private patternUsage(usage: number): string[] {
    return this.patterns.map((pattern) => `${pattern} used ${usage}`);
  }

  private bagsOf(kind: Feature["kind"], featuresAt: (usage: number) => string[]): BagByUsage {
    const bags = Object.values(Usage).map((usage) => this.vocabulary.bag(kind, featuresAt(usage)));
    return bags[Usage.NEVER]!;
  }
}

export interface Command {
  /** The command's index among all that were seen under one instruction. */
  readonly index: number;
  readonly features: CommandFeatures;
  /** Undefined unless one of the command's objects is a word of the instruction. */
  readonly taskAction: TaskAction | undefined;
  /** The index of the first object, by its full name, among all under one instruction. */
  readonly thing: number;
  /** Whether the command has a second object, and so changes the state of its thing. */
  readonly changesThing: boolean;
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
    this.bag = featurizer.vocabulary.bag("context", features);
  }

  with(taskAction: TaskAction): TaskActionSet {
    return this.successors.get(taskAction) ?? this.extend(taskAction);
  }

  private extend(taskAction: TaskAction): TaskActionSet {
    const added = taskAction.map((pattern) => `${this.label} ${pattern}`);
    const features = [...new Set([...this.features, ...added])].sort();
    const extended = cached(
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
  private readonly things = new Map<string, number>();
  private readonly admissibleCache = new WeakMap<readonly string[], AdmissibleActions>();

  constructor(
    private readonly featurizer: Featurizer,
    instruction: string,
  ) {
    const words = (this.words = wordsOf(instruction));
    const features = ["bias", `length ${words.length}`, ...words.map((word) => `task ${word}`)];
    this.bag = featurizer.vocabulary.bag("context", features);
  }

  get commandCount(): number {
    return this.commands.size;
  }

  /** The result is cached for a frozen array, which cannot change. */
  admissible(texts: readonly string[]): AdmissibleActions {
    return this.admissibleCache.get(texts) ?? this.readAdmissible(texts);
  }

  private readAdmissible(texts: readonly string[]): AdmissibleActions {
    const commands = [...texts].map((text) => this.commands.get(text) ?? this.addCommand(text));
    let offered = this.featurizer.nothingOffered;
    for (const { taskAction } of commands) if (taskAction) offered = offered.with(taskAction);
    const result = { commands, offered: offered.bag };
    if (Object.isFrozen(texts)) this.admissibleCache.set(texts, result);
    return result;
  }

  private roleOf(word: string): string {
    const index = this.words.indexOf(word);
    if (index < 0) return "-";
    if (index === 0) return "<first>";
    return index === this.words.length - 1 ? "<last>" : "<inner>";
  }

  private addCommand(text: string): Command {
    const { featurizer } = this;
    const { verb, words, objects } = cached(featurizer.parses, text, parse);
    const roles = words.map((word) => this.roleOf(word));
    const patternWith = (head: string): string => [head, ...roles].join(" ");
    const patterns = [patternWith(verb), patternWith(this.roleOf(verb))] as const;
    const otherWords = words
      .filter((_, at) => roles[at] === "-")
      .map((word) => `${verb} "${word}"`);

    const command = {
      index: this.commands.size,
      features: cached(
        featurizer.commandFeatures,
        [...patterns, ...otherWords].join(),
        () => new CommandFeatures(featurizer.vocabulary, verb, patterns, otherWords),
      ),
      taskAction:
        otherWords.length < words.length
          ? cached(featurizer.taskActions, patterns.join(), () => patterns)
          : undefined,
      thing: cached(this.things, objects[0] ?? "", () => this.things.size),
      changesThing: objects.length > 1,
    };
    this.commands.set(text, command);
    featurizer.commandCount++;
    return command;
  }
}

interface Parse {
  readonly verb: string;
  /** The words after the verb. */
  readonly words: readonly string[];
  readonly objects: readonly string[];
}

function parse(command: string): Parse {
  const [verb = "", ...words] = wordsOf(command);
  return { verb, words, objects: objectsOf(command) };
}

/** Holds only caches: equal texts give equal features, whenever they are first seen. */
export class Featurizer {
  private static current = new Featurizer();

  readonly vocabulary = new Vocabulary();
  readonly parses = new Map<string, Parse>();
  readonly commandFeatures = new Map<string, CommandFeatures>();
  readonly taskActions = new Map<string, TaskAction>();
  readonly sets = new Map<string, TaskActionSet>();
  readonly nothingDone: TaskActionSet = new TaskActionSet(this, "done");
  readonly nothingOffered: TaskActionSet = new TaskActionSet(this, "offered");
  commandCount = 0;
  private readonly tasks = new Map<string, TaskFeatures>();
  private readonly observations = new Map<string, Bag>();
  private readonly endings = new Map<string, Bag>();
  private readonly singles = new Map<string, Bag>();

  /** Features do not depend on the weights, so the policies of a process share a featurizer. */
  static shared(): Featurizer {
    if (Featurizer.current.isFull) Featurizer.current = new Featurizer();
    return Featurizer.current;
  }

  get isFull(): boolean {
    return this.vocabulary.bagCount + this.commandCount > MAX_ENTRIES;
  }

  /** The bag of a single output feature. */
  named(feature: string): Bag {
    return cached(this.singles, feature, () => this.vocabulary.bag("output", [feature]));
  }

  task(instruction: string): TaskFeatures {
    return cached(this.tasks, instruction, () => new TaskFeatures(this, instruction));
  }

  observation(text: string): Bag {
    return this.observations.get(text) ?? this.addObservation(text);
  }

  /** The features of an episode's last observation, and of its length on a log scale. */
  ending(text: string, turns: number): Bag {
    const length = `ended after ${Math.floor(Math.log2(turns + 1))}`;
    return cached(this.endings, `${length} ${text}`, () =>
      this.vocabulary.bag("output", [
        length,
        ...new Set(wordsOf(text).map((word) => `ended ${word}`)),
      ]),
    );
  }

  private addObservation(text: string): Bag {
    const features = [...new Set(wordsOf(text))].map((word) => `saw ${word}`);
    const bag = this.vocabulary.bag("context", features);
    this.observations.set(text, bag);
    return bag;
  }
}
