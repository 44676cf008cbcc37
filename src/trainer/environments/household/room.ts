/** Where things stand when a task begins. */

import { Random } from "../../../base/random.js";
import { APPLIANCES, CONTAINERS, SURFACES, THINGS, type Task } from "./tasks.js";

/** Besides the destination and the three appliances. */
const OTHER_PLACES = 3;
const DISTRACTORS = 5;

export interface Room {
  readonly places: readonly string[];
  /** The task's own come first. */
  readonly things: readonly string[];
  /** For each thing, the index of its place. */
  readonly spots: readonly number[];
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
  const stores = random.shuffled(furniture).slice(0, OTHER_PLACES);
  const places = random.shuffled([destination, ...stores, ...Object.values(APPLIANCES)]);

  const own = kind === "place two" ? [`${thing} 1`, `${thing} 2`] : [thing];
  const others = random.shuffled(THINGS.filter((other) => other !== thing)).slice(0, DISTRACTORS);
  const spots = [...own.map(() => random.pick(stores)), ...others.map(() => random.pick(places))];
  const lamp = kind === "examine" ? destination : places.find((place) => SURFACES.includes(place));
  return {
    places,
    things: [...own, ...others],
    spots: spots.map((place) => places.indexOf(place)),
    lamp: places.indexOf(lamp ?? ""),
    description: `You are in the middle of a room. You see ${listed(places)}.`,
  };
}
