/** A generated text environment, modelled on ALFWorld. */

import type { Environment } from "../../environment.js";
import { RoomCommands } from "./commands.js";
import { HouseholdGame } from "./game.js";
import { makeRoom } from "./room.js";
import { makeSplits, type Task } from "./tasks.js";

/** Tasks and rooms never change, so all households of a process share them. */
let splits: Environment<Task>["splits"] | undefined;
const rooms = new WeakMap<Task, RoomCommands>();

export function household(): Environment<Task> {
  return {
    splits: (splits ??= makeSplits()),
    maxSteps: 50,
    maxTotals: { progress: 1 },
    reset(task) {
      if (!rooms.has(task)) rooms.set(task, new RoomCommands(makeRoom(task)));
      return new HouseholdGame(task, rooms.get(task)!);
    },
  };
}
