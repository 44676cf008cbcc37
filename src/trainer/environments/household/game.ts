/** One episode in the household: the effect of each action, and the progress on the task. */

import type { Game, Outcome } from "../../environment.js";
import {
  IN_HAND,
  NOWHERE,
  type AdmissibleCommands,
  type Move,
  type RoomCommands,
} from "./commands.js";
import { memoizePhrase } from "./phrases.js";
import { canClose, listed, type Room } from "./room.js";
import { APPLIANCES, instructionOf, TREATMENTS, type Task } from "./tasks.js";

const NO_EFFECT = "Nothing happens.";

const describeAction = memoizePhrase((command) => `You ${command}.`);
const describeClosed = memoizePhrase((place) => `The ${place} is closed.`);
const describeInventory = memoizePhrase((thing) => `You carry ${listed(thing ? [thing] : [])}.`);
const describePlace = memoizePhrase(
  (place, things) => `At the ${place} you see ${things || "nothing"}.`,
);
const appendThing = memoizePhrase((things, thing) =>
  things ? `${things}, the ${thing}` : `the ${thing}`,
);

export class HouseholdGame implements Game {
  readonly instruction: string;
  readonly observation: string;
  private readonly room: Room;
  private admissible: AdmissibleCommands;

  private here = NOWHERE;
  private readonly locations: number[];
  private readonly closed: boolean[];
  /** The number of things that the task is about. They come first in `room.things`. */
  private readonly targetCount: number;
  private isTreated = false;
  /**
   * The subgoals reached so far: finding, taking and delivering each target, and loading, running
   * and unloading an appliance.
   */
  private readonly reached = new Set<string>();
  private readonly subgoalCount: number;

  constructor(
    private readonly task: Task,
    private readonly roomCommands: RoomCommands,
  ) {
    const room = (this.room = roomCommands.room);
    this.instruction = instructionOf(task);
    this.observation = room.description;
    this.locations = [...room.locations];
    this.closed = room.places.map(canClose);
    this.targetCount = task.kind === "place two" ? 2 : 1;
    this.subgoalCount = 3 * this.targetCount + (task.kind in APPLIANCES ? 3 : 0);
    this.admissible = roomCommands.admissible(NOWHERE, false, this.locations);
  }

  get commands(): readonly string[] {
    return this.admissible.commands;
  }

  step(action: string): Outcome {
    const move = this.admissible.moves[this.commands.indexOf(action)];
    const before = this.reached.size;
    const result = move ? this.apply(move) : NO_EFFECT;
    const success = move !== undefined && this.isSolved(move);
    this.admissible = this.roomCommands.admissible(
      this.here,
      this.here !== NOWHERE && !this.closed[this.here],
      this.locations,
    );
    return {
      observation: result ?? describeAction(action),
      commands: this.commands,
      done: success,
      success,
      score: this.reached.size / this.subgoalCount,
      progress: (this.reached.size - before) / this.subgoalCount,
      valid: result !== NO_EFFECT,
    };
  }

  /** Applies a move and returns the observation, or undefined for the default, "You …". */
  private apply({ verb, object }: Move): string | undefined {
    const { task, here, locations, closed } = this;
    const place = this.room.places[here]!;
    const isTarget = object < this.targetCount;
    switch (verb) {
      case "go":
        this.here = object;
        return this.view();
      case "open":
        if (!closed[here]) return NO_EFFECT;
        closed[here] = false;
        return this.view();
      case "close":
        closed[here] = true;
        return undefined;
      case "take":
        locations[object] = IN_HAND;
        if (isTarget) this.reached.add(this.isTreated ? "unloaded" : `took ${object}`);
        return undefined;
      case "put":
        locations[object] = here;
        if (isTarget && TREATMENTS.get(place) === task.kind) this.reached.add("loaded");
        if (isTarget && this.isDelivered(object)) this.reached.add(`delivered ${object}`);
        return undefined;
      case "treat":
        if (isTarget && TREATMENTS.get(place) === task.kind) this.isTreated = true;
        if (this.isTreated) this.reached.add("treated");
        return undefined;
      case "shine":
        if (isTarget && task.kind === "examine") this.reached.add("delivered 0");
        return undefined;
      case "inspect":
        return "There is nothing special about it.";
      case "look":
        return here === NOWHERE ? this.room.description : this.view();
      case "inventory":
        return describeInventory(this.room.things[locations.indexOf(IN_HAND)] ?? "");
    }
  }

  private isDelivered(thing: number): boolean {
    const { kind, destination } = this.task;
    if (kind === "examine" || (kind in APPLIANCES && !this.isTreated)) return false;
    return this.room.places[this.locations[thing]!] === destination;
  }

  private isSolved({ verb, object }: Move): boolean {
    if (verb === "shine") return this.task.kind === "examine" && object === 0;
    return verb === "put" && this.isDelivered(0) && this.isDelivered(this.targetCount - 1);
  }

  private view(): string {
    const { here, room } = this;
    const place = room.places[here]!;
    if (this.closed[here]) return describeClosed(place);
    let things = here === room.lamp ? appendThing("", "lamp") : "";
    this.locations.forEach((location, thing) => {
      if (location !== here) return;
      things = appendThing(things, room.things[thing]);
      if (thing < this.targetCount) this.reached.add(`found ${thing}`);
    });
    return describePlace(place, things);
  }
}
