/** The household's six kinds of task, and which of them fall into which split. */

import { hashOf, Random } from "../../../base/random.js";

type Treatment = "clean" | "heat" | "cool";
type TaskKind = "place" | "examine" | Treatment | "place two";

export interface Task {
  readonly kind: TaskKind;
  readonly thing: string;
  /** Where the thing has to go. For `examine`, this is where the lamp is. */
  readonly destination: string;
  /** The seed from which the room is generated. */
  readonly seed: number;
}

export const APPLIANCES: Readonly<Record<Treatment, string>> = {
  clean: "sink",
  heat: "microwave",
  cool: "fridge",
};

export const TREATMENTS = new Map(
  Object.entries(APPLIANCES).map(([treatment, place]) => [place, treatment]),
);

export const SURFACES = ["counter", "table", "shelf", "desk", "stool"];
export const CONTAINERS = ["cabinet", "drawer", "chest"];
export const THINGS = "apple bowl cup egg mug pan plate potato spoon tomato".split(" ");

const SEEN_KINDS: readonly TaskKind[] = ["place", "examine", "clean", "heat"];
const UNSEEN_KINDS: readonly TaskKind[] = ["cool", "place two"];

/** One in this many pairs of a thing and a destination is held out from training. */
const HOLD_OUT_EVERY = 4;

export function instructionOf({ kind, thing, destination }: Task): string {
  if (kind === "examine") return `examine the ${thing} under the lamp`;
  const goal = `${CONTAINERS.includes(destination) ? "in" : "on"} the ${destination}`;
  if (kind === "place") return `put the ${thing} ${goal}`;
  return kind === "place two"
    ? `put two ${thing}s ${goal}`
    : `${kind} the ${thing} and put it ${goal}`;
}

function tasksOf(
  split: string,
  count: number,
  kinds: readonly TaskKind[],
  isHeldOut = false,
): Task[] {
  const random = new Random(hashOf("household", split));
  const pairsWith = (destinations: readonly string[]): Pick<Task, "thing" | "destination">[] =>
    THINGS.flatMap((thing, row) =>
      destinations.flatMap((destination, column) =>
        ((row + column) % HOLD_OUT_EVERY === 0) === isHeldOut ? { thing, destination } : [],
      ),
    );
  const [withLamp, anywhere] = [pairsWith(SURFACES), pairsWith([...SURFACES, ...CONTAINERS])];
  return Array.from({ length: count }, (_, index) => {
    const kind = kinds[index % kinds.length]!;
    const { thing, destination } = random.pick(kind === "examine" ? withLamp : anywhere);
    return { kind, thing, destination, seed: hashOf(split, index) };
  });
}

/**
 * No two splits share a room. L0 has the pairs of training, L1 the held-out pairs, and L2 unseen
 * kinds of task.
 */
export function makeSplits(): Record<string, Task[]> {
  return {
    train: tasksOf("train", 400, SEEN_KINDS),
    warmup: tasksOf("warmup", 200, SEEN_KINDS),
    validation: tasksOf("validation", 100, SEEN_KINDS),
    L0: tasksOf("L0", 100, SEEN_KINDS),
    L1: tasksOf("L1", 100, SEEN_KINDS, true),
    L2: tasksOf("L2", 100, UNSEEN_KINDS),
  };
}
