/** One episode in the household: what comes of each action, and how far the task is. */

import type { Game, Outcome } from "../../environment.js";
import { IN_HAND, NOWHERE, offerIn, type Move, type Offer } from "./offers.js";
import { remembered } from "./phrases.js";
import { canClose, listed, type Room } from "./room.js";
import { APPLIANCES, instructionOf, TREATMENTS, type Task } from "./tasks.js";

const NO_EFFECT = "Nothing happens.";

const DONE = remembered((command) => `You ${command}.`);
const CLOSED = remembered((place) => `The ${place} is closed.`);
const CARRYING = remembered((thing) => `You carry ${listed(thing ? [thing] : [])}.`);
const SEEN = remembered((place, things) => `At the ${place} you see ${things || "nothing"}.`);
const AND = remembered((things, thing) => (things ? `${things}, the ${thing}` : `the ${thing}`));

export class HouseholdGame implements Game {
  readonly instruction: string;
  readonly observation: string;
  private offer: Offer;

  private here = NOWHERE;
  private readonly spots: number[];
  private readonly closed: boolean[];
  /** How many of the things the task is about. */
  private readonly wanted: number;
  private isTreated = false;
  /** Each counts once: finding, taking and delivering a thing, and three for an appliance. */
  private readonly reached = new Set<string>();
  private readonly subgoals: number;

  constructor(
    private readonly task: Task,
    private readonly room: Room,
  ) {
    this.instruction = instructionOf(task);
    this.observation = room.description;
    this.spots = [...room.spots];
    this.closed = room.places.map(canClose);
    this.wanted = task.kind === "place two" ? 2 : 1;
    this.subgoals = 3 * this.wanted + (task.kind in APPLIANCES ? 3 : 0);
    this.offer = offerIn(room, NOWHERE, false, this.spots);
  }

  get commands(): readonly string[] {
    return this.offer.commands;
  }

  step(action: string): Outcome {
    const move = this.offer.moves[this.commands.indexOf(action)];
    const before = this.reached.size;
    const result = move ? this.carryOut(move) : NO_EFFECT;
    const success = move !== undefined && this.isSolved(move);
    this.offer = offerIn(
      this.room,
      this.here,
      this.here !== NOWHERE && !this.closed[this.here],
      this.spots,
    );
    return {
      observation: result ?? DONE(action),
      commands: this.commands,
      done: success,
      success,
      score: this.reached.size / this.subgoals,
      progress: (this.reached.size - before) / this.subgoals,
      valid: result !== NO_EFFECT,
    };
  }

  /** Nothing where there is no more to say than that it is done. */
  private carryOut({ verb, object }: Move): string | undefined {
    const { task, here, spots, closed } = this;
    const place = this.room.places[here]!;
    const isWanted = object < this.wanted;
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
        spots[object] = IN_HAND;
        if (isWanted) this.reached.add(this.isTreated ? "unloaded" : `took ${object}`);
        return undefined;
      case "put":
        spots[object] = here;
        if (isWanted && TREATMENTS.get(place) === task.kind) this.reached.add("loaded");
        if (isWanted && this.isDelivered(object)) this.reached.add(`delivered ${object}`);
        return undefined;
      case "treat":
        if (isWanted && TREATMENTS.get(place) === task.kind) this.isTreated = true;
        if (this.isTreated) this.reached.add("treated");
        return undefined;
      case "shine":
        if (isWanted && task.kind === "examine") this.reached.add("delivered 0");
        return undefined;
      case "inspect":
        return "There is nothing special about it.";
      case "look":
        return here === NOWHERE ? this.room.description : this.view();
      case "inventory":
        return CARRYING(this.room.things[spots.indexOf(IN_HAND)] ?? "");
    }
  }

  private isDelivered(thing: number): boolean {
    const { kind, destination } = this.task;
    if (kind === "examine" || (kind in APPLIANCES && !this.isTreated)) return false;
    return this.room.places[this.spots[thing]!] === destination;
  }

  private isSolved({ verb, object }: Move): boolean {
    if (verb === "shine") return this.task.kind === "examine" && object === 0;
    return verb === "put" && this.isDelivered(0) && this.isDelivered(this.wanted - 1);
  }

  private view(): string {
    const { here, room } = this;
    const place = room.places[here]!;
    if (this.closed[here]) return CLOSED(place);
    let things = here === room.lamp ? AND("", "lamp") : "";
    this.spots.forEach((spot, thing) => {
      if (spot !== here) return;
      things = AND(things, room.things[thing]);
      if (thing < this.wanted) this.reached.add(`found ${thing}`);
    });
    return SEEN(place, things);
  }
}
