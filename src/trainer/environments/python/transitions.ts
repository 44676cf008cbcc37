/**
 * Caches a deterministic environment's transitions as a graph. If the environment names its
 * `state`, all paths to one state share a node. Otherwise the graph is a tree of action sequences.
 */

import type { Outcome } from "../../environment.js";

export type Answer = Outcome & { readonly state?: unknown };

/** A node of the graph. It maps each action tried there to its answer and the next node. */
export type StateNode = Map<string, { readonly answer: Answer; readonly next: StateNode }>;

/** The cache is cleared at this many characters, which is a few hundred megabytes. */
const MAX_CHARACTERS = 2 ** 27;
const ENTRY_OVERHEAD = 200;

export class TransitionCache {
  private readonly nodes = new Map<string, StateNode>();
  /** Interned command lists. Many states have the same commands, which are most of an answer. */
  private readonly commandLists = new Map<string, unknown>();
  private characters = 0;

  /** State names are scoped to their task. */
  nodeOf(task: string, { state }: Answer): StateNode {
    if (typeof state !== "string") return new Map();
    return this.nodeNamed(`${task} ${state}`);
  }

  /** The root node of a task. Its only entry, for the empty action, is the answer of `reset`. */
  startOf(task: string): StateNode {
    return this.nodeNamed(task);
  }

  record(task: string, from: StateNode, action: string, answer: Answer): StateNode {
    const cached = from.get(action);
    if (cached) return cached.next;
    if (this.characters > MAX_CHARACTERS) {
      this.nodes.clear();
      this.commandLists.clear();
      this.characters = 0;
    }
    const { commands, ...rest } = answer;
    this.characters += ENTRY_OVERHEAD + JSON.stringify(rest).length;
    const next = this.nodeOf(task, answer);
    from.set(action, { answer: { ...rest, commands: this.intern(commands) } as Answer, next });
    return next;
  }

  private intern(commands: unknown): unknown {
    const text = JSON.stringify(commands);
    if (!this.commandLists.has(text)) {
      this.commandLists.set(text, Object.freeze(commands));
      this.characters += 2 * text.length;
    }
    return this.commandLists.get(text);
  }

  private nodeNamed(name: string): StateNode {
    if (!this.nodes.has(name)) this.nodes.set(name, new Map());
    return this.nodes.get(name)!;
  }
}
