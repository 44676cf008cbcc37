/**
 * An environment in a Python worker. The moves of one turn are sent in one call. If the environment
 * is deterministic, a move that is in the transition cache is not sent at all.
 */

import type { PluginOptions } from "../../../experiment/plugin-spec.js";
import type { Extra } from "../../../workers/python.js";
import { PythonWorker } from "../../../workers/worker.js";
import type { Awaitable, Environment, Game, Outcome } from "../../environment.js";
import {
  answerOf,
  TransitionCache,
  type Answer,
  type StateNode,
  type TaskGraph,
} from "./transitions.js";

interface EnvironmentInfo {
  /** The number of tasks in each split. */
  readonly splits: Readonly<Record<string, number>>;
  readonly maxSteps: number;
  readonly maxGames: number;
  readonly maxTotals: Readonly<Record<string, number>>;
  readonly isDeterministic: boolean;
}

interface Task {
  readonly split: string;
  readonly index: number;
}

interface Move {
  readonly game: number;
  readonly start: (Task & { readonly seed: number }) | undefined;
  readonly actions: readonly string[];
}

/** Like `then`, but a value that is ready is converted at once, without a promise. */
function whenReady<Value, Result>(
  value: Awaitable<Value>,
  convert: (value: Value) => Result,
): Awaitable<Result> {
  return value instanceof Promise ? value.then(convert) : convert(value);
}

export class RemoteEnvironment implements Environment<Task> {
  readonly splits: Environment<Task>["splits"];
  readonly maxSteps: number;
  readonly maxGames: number;
  readonly maxTotals: Readonly<Record<string, number>>;
  readonly transitions: TransitionCache | undefined;
  private nextGameId = 0;
  /** The games that have ended since the last call. */
  private over: number[] = [];
  private batch: { moves: Move[]; answers: Promise<Answer[]> } | undefined;

  /** `name` is a shipped environment or the path of a module. */
  static async open(
    name: string,
    options: PluginOptions,
    extra?: Extra,
  ): Promise<RemoteEnvironment> {
    const worker = new PythonWorker("environment", extra);
    return new RemoteEnvironment(worker, await worker.open({ kind: "environment", name, options }));
  }

  private constructor(
    private readonly worker: PythonWorker,
    { splits, maxSteps, maxGames, maxTotals, isDeterministic }: EnvironmentInfo,
  ) {
    const tasksOf = (split: string, length: number): Task[] =>
      Array.from({ length }, (_, index) => ({ split, index }));
    this.splits = Object.fromEntries(
      Object.entries(splits).map(([split, length]) => [split, tasksOf(split, length)]),
    );
    [this.maxSteps, this.maxGames, this.maxTotals] = [maxSteps, maxGames, maxTotals];
    this.transitions = isDeterministic ? new TransitionCache() : undefined;
  }

  reset({ split, index }: Task, seed: number): Awaitable<Game> {
    const game = new RemoteGame(this, this.nextGameId++, { split, index, seed });
    return whenReady(game.take(""), ({ instruction, observation, commands }) => ({
      instruction: instruction as string,
      observation,
      commands,
      step: (action) => game.step(action),
    }));
  }

  close(): void {
    this.worker.close();
  }

  /**
   * Queues a move. The queue is sent in a microtask, after the caller has queued the turn's other
   * moves.
   */
  send(move: Move): Promise<Answer> {
    if (!this.batch) {
      const moves: Move[] = [];
      const answers = Promise.resolve().then(() => {
        this.batch = undefined;
        return this.worker.call<Answer[]>("play", { moves, over: this.over.splice(0) });
      });
      this.batch = { moves, answers };
    }
    const index = this.batch.moves.push(move) - 1;
    return this.batch.answers.then((answers) => answers[index]!);
  }

  release(game: number): void {
    this.over.push(game);
  }
}

class RemoteGame {
  private readonly graph: TaskGraph | undefined;
  private state: StateNode | undefined;
  /**
   * The actions that were answered from the cache, and that the worker has yet to replay. Cycles
   * are cut out.
   */
  private readonly unsent: { readonly from: StateNode | undefined; readonly action: string }[] = [];
  private hasStarted = false;
  private turns = 0;
  private bestScore = 0;

  constructor(
    private readonly environment: RemoteEnvironment,
    private readonly id: number,
    private readonly start: NonNullable<Move["start"]>,
  ) {
    this.graph = environment.transitions?.graphOf(`${start.index} ${start.split}`);
    this.state = this.graph?.root;
  }

  step(action: string): Awaitable<Outcome> {
    return whenReady(this.take(action), this.outcomeOf);
  }

  /**
   * Takes an action, and returns an answer that the caller owns. The first call, with the empty
   * action, stands for `reset`.
   */
  take(action: string): Awaitable<Answer> {
    const { state: from, unsent, environment, graph } = this;
    unsent.push({ from, action });
    const cached = from?.transitions?.get(action);
    if (cached) {
      this.state = cached.next;
      const cycleStart = unsent.findIndex((earlier) => earlier.from === cached.next);
      if (cycleStart >= 0) unsent.length = cycleStart;
      return answerOf(cached);
    }

    const start = this.hasStarted ? undefined : this.start;
    const actions = unsent
      .splice(0)
      .map((step) => step.action)
      .slice(start ? 1 : 0);
    this.hasStarted = true;
    return environment.send({ game: this.id, start, actions }).then((answer) => {
      if (!graph) return answer;
      const transition = graph.record(from!, action, answer);
      this.state = transition.next;
      return answerOf(transition);
    });
  }

  /**
   * If the environment reports `score` but no `progress`, `score` becomes the best so far, and its
   * increase becomes `progress`.
   */
  private readonly outcomeOf = (answer: Answer): Outcome => {
    const isOver = answer.done || ++this.turns === this.environment.maxSteps;
    if (isOver && this.hasStarted) this.environment.release(this.id);
    const { score } = answer;
    if (typeof score !== "number" || "progress" in answer) return answer;
    const signals: Record<string, unknown> = answer;
    signals.progress = Math.max(score - this.bestScore, 0);
    signals.score = this.bestScore = Math.max(this.bestScore, score);
    return answer;
  };
}
