/**
 * What a deterministic environment has answered, as a graph. Where it names its `state`, two ways
 * to one state meet, and what was learnt on either serves both.
 */

import type { Outcome } from "../../environment.js";

export type Answer = Outcome & { readonly state?: unknown };

export type Position = Map<string, { readonly answer: Answer; readonly next: Position }>;

/** All is forgotten at this many characters, which is some hundred megabytes. */
const MOST_CHARACTERS = 2 ** 27;
const CHARACTERS_OF_AN_ENTRY = 200;

export class Transitions {
  private readonly positions = new Map<string, Position>();
  /** Many positions offer the same commands, which are most of an answer. */
  private readonly menus = new Map<string, unknown>();
  private characters = 0;

  /** A state means something only within its task. */
  positionOf(task: string, { state }: Answer): Position {
    if (typeof state !== "string") return new Map();
    return this.named(`${task} ${state}`);
  }

  /** Its one entry, for the empty action, is what `reset` gave. */
  startOf(task: string): Position {
    return this.named(task);
  }

  record(task: string, from: Position, action: string, answer: Answer): Position {
    const known = from.get(action);
    if (known) return known.next;
    if (this.characters > MOST_CHARACTERS) {
      this.positions.clear();
      this.menus.clear();
      this.characters = 0;
    }
    const { commands, ...rest } = answer;
    this.characters += CHARACTERS_OF_AN_ENTRY + JSON.stringify(rest).length;
    const next = this.positionOf(task, answer);
    from.set(action, { answer: { ...rest, commands: this.shared(commands) } as Answer, next });
    return next;
  }

  private shared(commands: unknown): unknown {
    const text = JSON.stringify(commands);
    if (!this.menus.has(text)) {
      this.menus.set(text, Object.freeze(commands));
      this.characters += 2 * text.length;
    }
    return this.menus.get(text);
  }

  private named(name: string): Position {
    if (!this.positions.has(name)) this.positions.set(name, new Map());
    return this.positions.get(name)!;
  }
}
