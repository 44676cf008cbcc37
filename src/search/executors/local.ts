/** Trials in processes on this machine. One that has served well is kept, since it runs warm. */

import { Limiter } from "../../runtime/scoring/limiter.js";
import { after, Helper } from "../../trainer/workers/helper.js";
import { overdue, TRIAL_SCRIPT, type Executor } from "../executor.js";
import { failure, type Job, type Result } from "../trial/job.js";

class Worker {
  hasEnded = false;
  private answer: (result: Result) => void = () => {};
  private readonly helper = new Helper("its process", [process.execPath, TRIAL_SCRIPT], {
    onReply: (result) => this.answer(result as Result),
    onEnd: (reason) => {
      this.hasEnded = true;
      this.answer(failure(reason));
    },
  });
  private timer: NodeJS.Timeout | undefined;

  async run(job: Job, seconds: number): Promise<Result> {
    const result = new Promise<Result>((answer) => (this.answer = answer));
    const giveUp = (): void => this.answer(failure(overdue(seconds)));
    this.timer = after(seconds, giveUp);
    this.helper.send(job);
    return result.finally(() => clearTimeout(this.timer));
  }

  end(): void {
    this.answer = () => {};
    clearTimeout(this.timer);
    this.helper.kill();
  }
}

export class LocalExecutor implements Executor {
  private readonly limiter: Limiter;
  private readonly workers = new Set<Worker>();
  private readonly idle: Worker[] = [];

  constructor(
    workers: number,
    private readonly seconds: number,
  ) {
    this.limiter = new Limiter(workers);
  }

  run(job: Job): Promise<Result> {
    return this.limiter.run(async () => {
      const worker = this.take();
      const result = await worker.run(job, this.seconds);
      // A command may have left a server behind, and after a failure nothing is certain.
      if (result.status === "failed" || "command" in job.trainer) this.dismiss(worker);
      else this.idle.push(worker);
      return result;
    });
  }

  async close(): Promise<void> {
    for (const worker of this.workers) this.dismiss(worker);
  }

  private take(): Worker {
    for (let worker; (worker = this.idle.pop()); this.dismiss(worker)) {
      if (!worker.hasEnded) return worker;
    }
    const worker = new Worker();
    this.workers.add(worker);
    return worker;
  }

  private dismiss(worker: Worker): void {
    worker.end();
    this.workers.delete(worker);
  }
}
