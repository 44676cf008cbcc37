/**
 * Turns a transcript's texts into bags of features.
 *
 * A word counts by its role wherever it has one: "take mug from shelf" is "take, the task's inner
 * word, another word". That is what carries over to things and kinds of task that were never seen.
 */

import type { Bag, Weights } from "./weights.js";

const FILLERS = new Set(
  "a an and at from in into is it of on some the to under with you".split(" "),
);

/** Whether the episode has taken a command: never, before its last new deed, since, or often since. */
export type Use = 0 | 1 | 2 | 3;

function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words
    .filter((word) => !FILLERS.has(word))
    .map((word) => word.replace(/(?<=..[^s])s$/, ""));
}

function once<Value>(table: Map<string, Value>, key: string, make: (key: string) => Value): Value {
  if (!table.has(key)) table.set(key, make(key));
  return table.get(key)!;
}

/** What a command is to any task in which its words have the same roles. */
export interface Meaning {
  /** What doing it says of the task: nothing, unless it names one of the task's words. */
  readonly deed: Deed | undefined;
  readonly asOption: readonly Bag[];
  readonly asLastAction: readonly Bag[];
}

export type Deed = readonly string[];

export interface Command {
  /** Its number among those seen under one instruction. */
  readonly index: number;
  readonly meaning: Meaning;
}

export interface Menu {
  readonly commands: readonly Command[];
  /** The deeds among them. */
  readonly offered: Bag;
}

/** A set of deeds, which remembers the sets that are one larger. */
export class Deeds {
  private readonly larger = new Map<Deed, Deeds>();
  readonly bag: Bag;

  constructor(
    private readonly reader: Reader,
    private readonly label: string,
    private readonly features: readonly string[] = [],
  ) {
    this.bag = reader.weights.bag("context", features);
  }

  with(deed: Deed): Deeds {
    let found = this.larger.get(deed);
    if (found) return found;
    const added = deed.map((pattern) => `${this.label} ${pattern}`);
    const features = [...new Set([...this.features, ...added])].sort();
    found = once(
      this.reader.sets,
      features.join(),
      () => new Deeds(this.reader, this.label, features),
    );
    this.larger.set(deed, found);
    return found;
  }
}

export class Task {
  readonly bag: Bag;
  private readonly words: readonly string[];
  private readonly commands = new Map<string, Command>();
  private readonly menus = new WeakMap<readonly string[], Menu>();

  constructor(
    private readonly reader: Reader,
    instruction: string,
  ) {
    const words = (this.words = wordsOf(instruction));
    const features = ["bias", `length ${words.length}`, ...words.map((word) => `task ${word}`)];
    this.bag = reader.weights.bag("context", features);
  }

  command(text: string): Command {
    let command = this.commands.get(text);
    if (!command) {
      command = { index: this.commands.size, meaning: this.meaningOf(text) };
      this.commands.set(text, command);
    }
    return command;
  }

  /** A frozen array cannot change, so it is read only once. */
  menu(texts: readonly string[]): Menu {
    let menu = this.menus.get(texts);
    if (menu) return menu;
    const commands = texts.map((text) => this.command(text));
    let offered = this.reader.nothingOffered;
    for (const { meaning } of commands) if (meaning.deed) offered = offered.with(meaning.deed);
    menu = { commands, offered: offered.bag };
    if (Object.isFrozen(texts)) this.menus.set(texts, menu);
    return menu;
  }

  private roleOf(word: string): string {
    const place = this.words.indexOf(word);
    if (place < 0) return "-";
    if (place === 0) return "<first>";
    return place === this.words.length - 1 ? "<last>" : "<inner>";
  }

  private meaningOf(text: string): Meaning {
    const { reader } = this;
    const [verb = "", ...objects] = once(reader.words, text, wordsOf);
    const roles = objects.map((word) => this.roleOf(word));
    const patterns = [verb, this.roleOf(verb)].map((head) => [head, ...roles].join(" "));
    const strangers = objects
      .filter((_, at) => roles[at] === "-")
      .map((word) => `${verb} "${word}"`);

    return once(reader.meanings, [...patterns, ...strangers].join(), () => {
      const inUse = (use: number): string[] =>
        [verb, ...patterns].map((name) => `${name} used ${use}`);
      const bagsOf = (
        kind: "context" | "output",
        label: string,
        common: readonly string[],
      ): Bag[] =>
        [0, 1, 2, 3].map((use) =>
          reader.weights.bag(
            kind,
            [...common, `used ${use}`, ...inUse(use)].map((name) => `${label} ${name}`),
          ),
        );
      const isDeed = roles.some((role) => role !== "-");
      return {
        deed: isDeed ? once(reader.deeds, patterns.join(), () => patterns) : undefined,
        asOption: bagsOf("output", "do", [`${verb}:`, ...patterns, ...strangers]),
        asLastAction: bagsOf("context", "last", patterns),
      };
    });
  }
}

/** All of this is a cache. Equal texts give the same bags, whenever they were first read. */
export class Reader {
  readonly words = new Map<string, string[]>();
  readonly meanings = new Map<string, Meaning>();
  readonly deeds = new Map<string, Deed>();
  readonly sets = new Map<string, Deeds>();
  readonly nothingDone: Deeds;
  readonly nothingOffered: Deeds;
  private readonly tasks = new Map<string, Task>();
  private readonly observations = new Map<string, Bag>();
  private readonly endings = new Map<string, Bag>();

  constructor(readonly weights: Weights) {
    this.nothingDone = new Deeds(this, "done");
    this.nothingOffered = new Deeds(this, "offered");
  }

  get size(): number {
    return this.tasks.size + this.observations.size + this.endings.size + this.sets.size;
  }

  task(instruction: string): Task {
    return once(this.tasks, instruction, () => new Task(this, instruction));
  }

  observation(text: string): Bag {
    const known = this.observations.get(text);
    if (known) return known;
    const features = [...new Set(wordsOf(text))].map((word) => `saw ${word}`);
    return once(this.observations, text, () => this.weights.bag("context", features));
  }

  /** An episode's last words, and about how long it took. */
  ending(text: string, turns: number): Bag {
    const length = `ended after ${Math.floor(Math.log2(turns + 1))}`;
    return once(this.endings, `${length} ${text}`, () =>
      this.weights.bag("output", [
        length,
        ...new Set(wordsOf(text).map((word) => `ended ${word}`)),
      ]),
    );
  }
}
