import { expect, test } from "vitest";
import {
  answerOf,
  TransitionCache,
  type TaskGraph,
} from "../../src/trainer/environments/python/transitions.js";

const answerWith = (fields: object) => ({
  observation: "",
  commands: ["wait"],
  done: false,
  success: false,
  ...fields,
});

test.each([{}, { state: "hall" }, { state: 3, coins: [1, 2] }, { commands: "wait" }])(
  "an answer comes back as it was recorded: %j",
  (fields) => {
    const graph = new TransitionCache().graphOf("task");
    const answer = answerWith(fields);
    expect(answerOf(graph.record(graph.root, "go", answer))).toStrictEqual(answer);
  },
);

test("a full cache evicts the task that was started least recently, and keeps the others", () => {
  const cache = new TransitionCache(35_000);
  const fill = (graph: TaskGraph, action = "") =>
    graph.record(graph.root, action, answerWith({ observation: action.padEnd(10_000) }));
  const tasks = ["a", "b", "c"];
  const graphs = tasks.map((task) => cache.graphOf(task));
  graphs.forEach((graph) => fill(graph));
  cache.graphOf("a");
  fill(cache.graphOf("d"));
  // A game that is still open in the evicted graph takes nothing from the others.
  for (const action of ["north", "south"]) fill(graphs[1], action);
  expect(tasks.map((task, at) => cache.graphOf(task) === graphs[at])).toEqual([true, false, true]);
});
