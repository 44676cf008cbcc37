/** What may be done in a room. Some of it is useless, and opening what is open is not even valid. */

import { remembered } from "./phrases.js";
import { canClose, type Room } from "./room.js";
import { TREATMENTS } from "./tasks.js";

/** In place of a place's index. */
export const [NOWHERE, IN_HAND] = [-1, -2];

const COMMANDS = {
  go: remembered((place) => `go to ${place}`),
  open: remembered((place) => `open ${place}`),
  close: remembered((place) => `close ${place}`),
  take: remembered((thing, place) => `take ${thing} from ${place}`),
  put: remembered((thing, place) => `put ${thing} ${canClose(place) ? "in" : "on"} ${place}`),
  treat: remembered((thing, place) => `${TREATMENTS.get(place)} ${thing} with ${place}`),
  shine: remembered((thing) => `examine ${thing} under lamp`),
  inspect: remembered((name) => `inspect ${name}`),
  look: () => "look",
  inventory: () => "inventory",
};

export interface Move {
  readonly verb: keyof typeof COMMANDS;
  /** The index of the place or the thing that it is about. */
  readonly object: number;
}

export interface Offer {
  readonly commands: readonly string[];
  /** One for each command. */
  readonly moves: readonly Move[];
}

/** Games of one room come to the same few offers again and again. */
const OFFERS = new WeakMap<Room, Map<number, Offer>>();

export function offerIn(
  room: Room,
  here: number,
  isOpen: boolean,
  spots: readonly number[],
): Offer {
  const held = spots.indexOf(IN_HAND);
  let inReach = 0;
  for (let thing = 0; isOpen && held < 0 && thing < spots.length; thing++) {
    if (spots[thing] === here) inReach |= 1 << thing;
  }
  const key = (inReach << 16) | ((held + 1) << 8) | ((here + 1) << 1) | Number(isOpen);

  let known = OFFERS.get(room);
  if (!known) OFFERS.set(room, (known = new Map()));
  let offer = known.get(key);
  if (!offer) known.set(key, (offer = makeOffer(room, here, isOpen, held, inReach)));
  return offer;
}

/** `inReach` has a bit for each thing. */
function makeOffer(
  { places, things, lamp }: Room,
  here: number,
  isOpen: boolean,
  held: number,
  inReach: number,
): Offer {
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
    add("inspect", here, things[held] ?? place);
  }
  things.forEach((name, thing) => {
    if (thing === held && isOpen) add("put", thing, name);
    if (thing === held && here === lamp) add("shine", thing, name);
    if (!(inReach & (1 << thing))) return;
    add("take", thing, name);
    if (TREATMENTS.has(place)) add("treat", thing, name);
  });
  return { commands: Object.freeze(commands), moves };
}
