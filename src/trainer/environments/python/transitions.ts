/**
 * Caches a deterministic environment's transitions, in a graph for each task. If the environment
 * names its `state`, all paths to one state share a node. Otherwise the graph is a tree of action
 * sequences.
 */

import type { Outcome } from "../../environment.js";

export type Answer = Outcome & { readonly state?: unknown };

export interface StateNode {
  readonly name: string | undefined;
  /** The transition of each action that was tried here. A leaf has no map. */
  transitions: Map<string, Transition> | undefined;
}

/** An answer in parts, each of which is shared with the task's other answers. */
export interface Transition {
  readonly observation: string;
  readonly commands: readonly string[];
  /** The answer's other fields, except the name of its state. */
  readonly signals: object;
  readonly next: StateNode;
}

const MAX_BYTES = 2 ** 29;
/** What V8 allocates for each of these, roughly, including its entry in a map. */
const BYTES = { transition: 100, node: 80, map: 160, interned: 70, element: 8 };

/** Rebuilds a cached answer as a new object. */
export function answerOf({ observation, commands, signals, next }: Transition): Answer {
  const answer: Record<string, unknown> = { observation, commands, ...signals };
  if (next.name !== undefined) answer.state = next.name;
  return answer as Answer;
}

export class TaskGraph {
  /** The root's only transition, for the empty action, is the answer of `reset`. */
  readonly root: StateNode = { name: undefined, transitions: undefined };
  /** An estimate of the graph's memory. */
  bytes = 0;
  private readonly nodes = new Map<string, StateNode>();
  private readonly textIds = new Map<string, number>();
  private readonly texts: string[] = [];
  private readonly commandLists = new Map<string, readonly string[]>();
  private readonly signalSets = new Map<string, object>();

  constructor(private readonly onGrowth: (bytes: number) => void) {}

  record(from: StateNode, action: string, answer: Answer): Transition {
    const before = this.bytes;
    const known = from.transitions?.get(action);
    if (known) return known;
    const { observation, commands, state, ...others } = answer;
    const isNamed = typeof state === "string";
    const transition = {
      observation: this.internText(observation),
      commands: this.internCommands(commands),
      signals: this.internSignals(isNamed || state === undefined ? others : { ...others, state }),
      next: this.nodeNamed(isNamed ? state : undefined),
    };
    this.bytes += BYTES.transition + (from.transitions ? 0 : BYTES.map);
    (from.transitions ??= new Map()).set(this.internText(action), transition);
    this.onGrowth(this.bytes - before);
    return transition;
  }

  private nodeNamed(name: string | undefined): StateNode {
    const known = name === undefined ? undefined : this.nodes.get(name);
    if (known) return known;
    const node = { name, transitions: undefined };
    if (name !== undefined) this.nodes.set(name, node);
    this.bytes += BYTES.node + (name?.length ?? 0);
    return node;
  }

  private idOf(text: string): number {
    let id = this.textIds.get(text);
    if (id === undefined) {
      this.textIds.set(text, (id = this.texts.push(text) - 1));
      this.bytes += BYTES.interned + String(text).length;
    }
    return id;
  }

  private internText(text: string): string {
    return this.texts[this.idOf(text)]!;
  }

  /** The list is frozen, so that the trainer need not copy it and a policy can cache by it. */
  private internCommands(commands: readonly string[]): readonly string[] {
    // The trainer refuses any other value, with its own message.
    if (!Array.isArray(commands as unknown)) return commands;
    const ids = commands.map((command) => this.idOf(command));
    const key = ids.join();
    let list = this.commandLists.get(key);
    if (!list) {
      this.commandLists.set(key, (list = Object.freeze(ids.map((id) => this.texts[id]!))));
      this.bytes += 2 * BYTES.interned + key.length + BYTES.element * ids.length;
    }
    return list;
  }

  private internSignals(signals: object): object {
    const key = JSON.stringify(signals);
    const known = this.signalSets.get(key);
    if (known) return known;
    this.signalSets.set(key, signals);
    this.bytes += 2 * (BYTES.interned + key.length);
    return signals;
  }
}

/** Keeps the graphs of the most recently started tasks, within a budget of memory. */
export class TransitionCache {
  /** The graphs, from the least recently started task to the most. */
  private readonly graphs = new Map<string, TaskGraph>();
  private bytes = 0;

  constructor(private readonly maxBytes = MAX_BYTES) {}

  /** An open game may keep using an evicted graph, which is freed when the game ends. */
  graphOf(task: string): TaskGraph {
    const graph: TaskGraph =
      this.graphs.get(task) ??
      new TaskGraph((bytes) => {
        if (this.graphs.get(task) === graph) this.grow(bytes);
      });
    this.graphs.delete(task);
    this.graphs.set(task, graph);
    return graph;
  }

  private grow(bytes: number): void {
    this.bytes += bytes;
    while (this.bytes > this.maxBytes) {
      const [task, graph] = this.graphs.entries().next().value!;
      this.graphs.delete(task);
      this.bytes -= graph.bytes;
    }
  }
}
