/** Generates the room in which a task begins. */

import { Random } from "../../../base/random.js";
import { APPLIANCES, CONTAINERS, SURFACES, THINGS, type Task } from "./tasks.js";

/** The number of places besides the destination and the three appliances. */
const OTHER_PLACES = 3;
const DISTRACTORS = 5;

export interface Room {
  readonly places: readonly string[];
  /** The task's targets come first, and then the distractors. */
  readonly things: readonly string[];
  /** For each thing, the index of its place. */
  readonly locations: readonly number[];
  /** The index of the place with the lamp, or -1. */
  readonly lamp: number;
  readonly description: string;
}

export function canClose(place: string): boolean {
  return CONTAINERS.includes(place) || place === APPLIANCES.heat || place === APPLIANCES.cool;
}

export function listed(names: readonly string[]): string {
  return names.length > 0 ? names.map((name) => `the ${name}`).join(", ") : "nothing";
}

export function makeRoom({ kind, thing, destination, seed }: Task): Room {
  const random = new Random(seed);
  const furniture = [...SURFACES, ...CONTAINERS].filter((place) => place !== destination);
  const otherPlaces = random.shuffled(furniture).slice(0, OTHER_PLACES);
  const places = random.shuffled([destination, ...otherPlaces, ...Object.values(APPLIANCES)]);

  const targets = kind === "place two" ? [`${thing} 1`, `${thing} 2`] : [thing];
  const distractors = random
    .shuffled(THINGS.filter((other) => other !== thing))
    .slice(0, DISTRACTORS);
  const locations = [
    ...targets.map(() => random.pick(otherPlaces)),
    ...distractors.map(() => random.pick(places)),
  ];
  const lamp = kind === "examine" ? destination : places.find((place) => SURFACES.includes(place));
  return {
    places,
    things: [...targets, ...distractors],
    locations: locations.map((place) => places.indexOf(place)),
    lamp: places.indexOf(lamp ?? ""),
    description: `You are in the middle of a room. You see ${listed(places)}.`,
  };
}
