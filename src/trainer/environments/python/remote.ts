/** An environment in a worker. The moves of one turn go there together, unless they are known. */

import type { Awaitable, Environment, Game, Outcome } from "../../environment.js";
import type { Options } from "../../naming.js";
import type { Extra } from "../../workers/python.js";
import { Worker } from "../../workers/worker.js";
import { Transitions, type Answer, type Position } from "./transitions.js";

interface Description {
  /** How many tasks each has. */
  readonly splits: Readonly<Record<string, number>>;
  readonly maxSteps: number;
  readonly maxGames: number;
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

export class RemoteEnvironment implements Environment<Task> {
  readonly splits: Environment<Task>["splits"];
  readonly maxSteps: number;
  readonly maxGames: number;
  readonly transitions: Transitions | undefined;
  private games = 0;
  /** The games that have ended since the last call. */
  private over: number[] = [];
  private batch: { moves: Move[]; answers: Promise<Answer[]> } | undefined;

  /** `name` is a shipped world, which is also the name of its extra, or the path of a module. */
  static async open(name: string, options: Options, extra?: Extra): Promise<RemoteEnvironment> {
    const worker = new Worker("environment", extra);
    return new RemoteEnvironment(worker, await worker.open({ kind: "environment", name, options }));
  }

  private constructor(
    private readonly worker: Worker,
    { splits, maxSteps, maxGames, isDeterministic }: Description,
  ) {
    const tasksOf = (split: string, length: number): Task[] =>
      Array.from({ length }, (_, index) => ({ split, index }));
    this.splits = Object.fromEntries(
      Object.entries(splits).map(([split, length]) => [split, tasksOf(split, length)]),
    );
    [this.maxSteps, this.maxGames] = [maxSteps, maxGames];
    this.transitions = isDeterministic ? new Transitions() : undefined;
  }

  async reset(task: Task, seed: number): Promise<Game> {
    const game = new RemoteGame(this, this.games++, { ...task, seed });
    const { instruction, observation, commands } = await game.take("");
    return {
      instruction: instruction as string,
      observation,
      commands,
      step: (action) => game.step(action),
    };
  }

  close(): void {
    this.worker.close();
  }

  /** It waits until the caller has made the other moves of this turn. */
  send(move: Move): Promise<Answer> {
    if (!this.batch) {
      const moves: Move[] = [];
      const answers = Promise.resolve().then(() => {
        this.batch = undefined;
        return this.worker.call<Answer[]>("play", { moves, over: this.over.splice(0) });
      });
      this.batch = { moves, answers };
    }
    const place = this.batch.moves.push(move) - 1;
    return this.batch.answers.then((answers) => answers[place]!);
  }

  release(game: number): void {
    this.over.push(game);
  }
}

class RemoteGame {
  private readonly task: string;
  private position: Position | undefined;
  /** The way from where the worker's game stands to where this one does. It has no loop. */
  private readonly lag: { readonly from: Position | undefined; readonly action: string }[] = [];
  private hasStarted = false;
  private turns = 0;
  private best = 0;

  constructor(
    private readonly environment: RemoteEnvironment,
    private readonly id: number,
    private readonly start: NonNullable<Move["start"]>,
  ) {
    this.task = `${start.index} ${start.split}`;
    this.position = environment.transitions?.startOf(this.task);
  }

  step(action: string): Awaitable<Outcome> {
    const answer = this.take(action);
    return answer instanceof Promise
      ? answer.then((found) => this.outcomeOf(found))
      : this.outcomeOf(answer);
  }

  /** The first action stands for `reset`. */
  take(action: string): Awaitable<Answer> {
    const { position: from, lag, environment } = this;
    lag.push({ from, action });
    const known = from?.get(action);
    if (known) {
      this.position = known.next;
      const loop = lag.findIndex((earlier) => earlier.from === known.next);
      if (loop >= 0) lag.length = loop;
      return known.answer;
    }

    const start = this.hasStarted ? undefined : this.start;
    const actions = lag
      .splice(0)
      .map((step) => step.action)
      .slice(start ? 1 : 0);
    this.hasStarted = true;
    return environment.send({ game: this.id, start, actions }).then((answer) => {
      this.position = environment.transitions?.record(this.task, from!, action, answer);
      return answer;
    });
  }

  /** A `score` without `progress` becomes the best so far, and what it gains is the progress. */
  private outcomeOf(answer: Answer): Outcome {
    if (answer.done || ++this.turns === this.environment.maxSteps) {
      this.environment.release(this.id);
    }
    const { score } = answer;
    if (typeof score !== "number" || "progress" in answer) return answer;
    const progress = Math.max(score - this.best, 0);
    this.best = Math.max(this.best, score);
    return { ...answer, score: this.best, progress };
  }
}
