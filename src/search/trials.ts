/** Gets each trial its result: from an equal trial, from the journal, or from the executor. */

import { resolve } from "node:path";
import { refuse } from "../base/diagnostic.js";
import { hashOf } from "../base/random.js";
import { printable } from "../base/wording.js";
import type { Executor } from "./executor.js";
import { digestOf, fingerprintOf } from "./fingerprint.js";
import type { SearchFolder } from "./folder.js";
import type { Plan } from "./plan.js";
import { BASE_FILE, type Base } from "./space/base.js";
import type { Job, Result } from "./trial/job.js";

export interface Setup {
  readonly plan: Plan;
  readonly base: Base;
  readonly folder: SearchFolder;
  readonly trainer: Job["trainer"];
  /** As it was named this time, with the options that the plan leaves out. */
  readonly optimizer: string | undefined;
  readonly retries: number;
  /** It is called when the first trial has to run, if one has to. */
  readonly startExecutor: () => Executor;
  readonly warn: (warning: string) => void;
}

export interface Order extends Pick<Job, "source" | "split" | "start" | "keeps"> {
  /** What the seed is for. No two purposes share one. */
  readonly purpose: readonly (string | number)[];
}

export interface Trial {
  readonly name: string;
  readonly result: Result;
  readonly isRepeat: boolean;
}

/** With this many failures and no success, it is the set-up that fails and not a candidate. */
const HOPELESS = 3;

export class Trials {
  private readonly results = new Map<string, Promise<Result>>();
  /** For each graph, the text in which it came first. Its trials are named after that. */
  private readonly spellings = new Map<string, string>();
  private readonly aborted: Promise<undefined>;
  private executor: Executor | undefined;
  private isClosed = false;

  constructor(
    private readonly setup: Setup,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.aborted = new Promise((stop) => signal?.addEventListener("abort", () => stop(undefined)));
  }

  get count(): number {
    return this.results.size;
  }

  async run({ purpose, ...order }: Order): Promise<Trial> {
    const { plan, base, folder, trainer } = this.setup;
    const graph = fingerprintOf(base.load(order.source).program);
    const source = this.spellings.get(graph) ?? order.source;
    this.spellings.set(graph, source);

    // Every library takes a seed of 31 bits.
    const seed = hashOf(plan.seed, ...purpose) >>> 1;
    const name = `${digestOf(source, order.start, order.split).slice(0, 12)}-${seed}`;
    const isRepeat = this.results.has(name);
    if (!isRepeat) {
      const modules = Object.keys(plan.files).filter((file) => file !== BASE_FILE);
      const shared = { folder: resolve(folder.path), modules, steps: plan.steps, trainer };
      this.results.set(name, this.settle({ ...order, ...shared, name, source, seed }));
    }
    return { name, isRepeat, result: await this.results.get(name)! };
  }

  haltIfHopeless(): void {
    const results = [...this.setup.folder.results.values()];
    if (results.length < HOPELESS || results.some(({ status }) => status !== "failed")) return;
    this.halt("every trial so far has failed");
  }

  halt(cause: string): never {
    const { folder } = this.setup;
    const last = [...folder.results.values()].findLast(({ status }) => status === "failed");
    folder.record({ halted: true });
    refuse("search", cause, {
      notes: [`the last one because ${last?.reason}`],
      hint: "mend that, and go on with `--resume`, which tries them again",
    });
  }

  /** Waits for some work, unless the search is stopped first. */
  async untilStopped<Done extends object>(work: () => Promise<Done>): Promise<Done> {
    if (!this.isClosed && !this.signal?.aborted) {
      const done = await Promise.race([work(), this.aborted]);
      if (done) return done;
    }
    refuse("stopped", "the search was stopped", {
      hint: "with `--out`, `--resume` goes on from here",
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.executor?.close();
  }

  private async settle(job: Job): Promise<Result> {
    const { folder, retries, warn, startExecutor } = this.setup;
    for (let attempt = 0; !folder.results.has(job.name); attempt++) {
      const result = await this.untilStopped(() => (this.executor ??= startExecutor()).run(job));
      if (result.status === "failed" && result.isMismatch) {
        refuse("search", result.reason, {
          hint: "have your module supply it, or name other primitives with `--from`",
        });
      }
      const isFinal = result.status !== "failed" || attempt === retries;
      if (isFinal) folder.record({ trial: job.name, result });
      if (result.status !== "failed") break;
      const fate = isFinal ? "has failed" : "is tried again";
      warn(`trial ${job.name} ${fate}, because ${printable(result.reason)}`);
    }
    return folder.results.get(job.name)!;
  }
}
