/**
 * The admissible commands in a state of a room. Some are useless on purpose, and opening what is
 * already open is listed although it is invalid.
 */

import { memoizePhrase } from "./phrases.js";
import { canClose, type Room } from "./room.js";
import { TREATMENTS } from "./tasks.js";

/** Sentinels for a place's index: the agent is at no place yet, or a thing is being carried. */
export const [NOWHERE, IN_HAND] = [-1, -2];

const COMMANDS = {
  go: memoizePhrase((place) => `go to ${place}`),
  open: memoizePhrase((place) => `open ${place}`),
  close: memoizePhrase((place) => `close ${place}`),
  take: memoizePhrase((thing, place) => `take ${thing} from ${place}`),
  put: memoizePhrase((thing, place) => `put ${thing} ${canClose(place) ? "in" : "on"} ${place}`),
  treat: memoizePhrase((thing, place) => `${TREATMENTS.get(place)} ${thing} with ${place}`),
  shine: memoizePhrase((thing) => `examine ${thing} under lamp`),
  inspect: memoizePhrase((name) => `inspect ${name}`),
  look: () => "look",
  inventory: () => "inventory",
};

export interface Move {
  readonly verb: keyof typeof COMMANDS;
  /** The index of the place or the thing that it is about. */
  readonly object: number;
}

export interface AdmissibleCommands {
  readonly commands: readonly string[];
  /** The move that each command stands for. */
  readonly moves: readonly Move[];
}

/**
 * The games of one room reach the same few states many times, so the commands are cached by state.
 */
export class RoomCommands {
  private readonly byState = new Map<number, AdmissibleCommands>();

  constructor(readonly room: Room) {}

  admissible(here: number, isOpen: boolean, locations: readonly number[]): AdmissibleCommands {
    const carried = locations.indexOf(IN_HAND);
    let inReach = 0;
    for (let thing = 0; isOpen && carried < 0 && thing < locations.length; thing++) {
      if (locations[thing] === here) inReach |= 1 << thing;
    }
    const key = (inReach << 16) | ((carried + 1) << 8) | ((here + 1) << 1) | Number(isOpen);

    let admissible = this.byState.get(key);
    if (!admissible) {
      admissible = listCommands(this.room, here, isOpen, carried, inReach);
      this.byState.set(key, admissible);
    }
    return admissible;
  }
}

/** `inReach` is a bit mask of the things that can be taken. */
function listCommands(
  { places, things, lamp }: Room,
  here: number,
  isOpen: boolean,
  carried: number,
  inReach: number,
): AdmissibleCommands {
  const [commands, moves] = [[] as string[], [] as Move[]];
  const place = places[here] ?? "";
  const add = (verb: Move["verb"], object: number, name = ""): void => {
    commands.push(COMMANDS[verb](name, verb === "go" ? "" : place));
    moves.push({ verb, object });
  };

  places.forEach((other, index) => index === here || add("go", index, other));
  add("look", here);
  add("inventory", here);
  if (here !== NOWHERE) {
    add(isOpen && canClose(place) ? "close" : "open", here, place);
    add("inspect", here, things[carried] ?? place);
  }
  things.forEach((name, thing) => {
    if (thing === carried && isOpen) add("put", thing, name);
    if (thing === carried && here === lamp) add("shine", thing, name);
    if (!(inReach & (1 << thing))) return;
    add("take", thing, name);
    if (TREATMENTS.has(place)) add("treat", thing, name);
  });
  return { commands: Object.freeze(commands), moves };
}
