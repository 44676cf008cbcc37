/** A generated text environment, modelled on ALFWorld. */

import type { Environment } from "../../environment.js";
import { HouseholdGame } from "./game.js";
import { makeRoom, type Room } from "./room.js";
import { makeSplits, type Task } from "./tasks.js";

export function household(): Environment<Task> {
  const rooms = new Map<Task, Room>();
  return {
    splits: makeSplits(),
    maxSteps: 50,
    maxTotals: { progress: 1 },
    reset(task) {
      if (!rooms.has(task)) rooms.set(task, makeRoom(task));
      return new HouseholdGame(task, rooms.get(task)!);
    },
  };
}
