/** Trials as tasks on a Ray cluster. Ray has no client for Node, so `on_ray.py` submits them. */

import { pathInPackage } from "../../api/package.js";
import { error, RewardError } from "../../base/diagnostic.js";
import { endingOf, Helper, lastLineOf, type Ending } from "../../trainer/workers/helper.js";
import { python, setupHint } from "../../trainer/workers/python.js";
import { overdue, TRIAL_SCRIPT, type Executor } from "../executor.js";
import { failure, type Job, type Result } from "../trial/job.js";

export interface Cluster {
  readonly address: string | undefined;
  /** What each trial needs, as in `{ CPU: 4, GPU: 1 }`. */
  readonly resources: Readonly<Record<string, number>>;
}

type Answer =
  | { readonly result: Result }
  | (Ending & { readonly errors: string })
  | { readonly overdue: true }
  | { readonly lost: string };

type Reply =
  | (Answer & { readonly id: number })
  | { readonly warning: string }
  | { readonly fatal: string; readonly hint?: string };

/** How long the driver gets to take down a cluster of its own. */
const CLOSING_MILLISECONDS = 20_000;

export class RayExecutor implements Executor {
  private readonly waiting = new Map<number, (result: Result) => void>();
  private readonly helper: Helper;
  private readonly ended: Promise<RewardError>;
  private count = 0;

  constructor(
    cluster: Cluster,
    private readonly seconds: number,
    warn: (warning: string) => void,
  ) {
    let end: (thrown: RewardError) => void;
    this.ended = new Promise((resolve) => (end = resolve));
    let cause: RewardError | undefined;
    const refusal = (message: string, hint: string): RewardError =>
      new RewardError([error("ray", message, { hint })]);

    this.helper = new Helper("Ray's driver", [python(), pathInPackage("python/search/on_ray.py")], {
      onReply: (given) => {
        const reply = given as Reply;
        if ("warning" in reply) warn(reply.warning);
        else if ("fatal" in reply) cause = refusal(reply.fatal, reply.hint ?? setupHint("ray"));
        else this.waiting.get(reply.id)?.(this.resultOf(reply));
      },
      onEnd: (reason) =>
        end(
          cause ??
            refusal(
              reason,
              /did not start/.test(reason)
                ? setupHint("ray")
                : "once that is mended, `--resume` goes on",
            ),
        ),
    });
    this.helper.send({
      ...cluster,
      seconds,
      folder: process.cwd(),
      node: process.execPath,
      script: TRIAL_SCRIPT,
    });
  }

  run(job: Job): Promise<Result> {
    const id = this.count++;
    this.helper.send({ id, job });
    return new Promise<Result>((resolve, reject) => {
      this.waiting.set(id, resolve);
      void this.ended.then((thrown) => this.waiting.has(id) && reject(thrown));
    }).finally(() => this.waiting.delete(id));
  }

  async close(): Promise<void> {
    this.waiting.clear();
    this.helper.hangUp();
    const timer = setTimeout(() => this.helper.kill(), CLOSING_MILLISECONDS);
    await this.ended;
    clearTimeout(timer);
  }

  private resultOf(answer: Answer): Result {
    if ("result" in answer) return answer.result;
    if ("overdue" in answer) return failure(overdue(this.seconds));
    if ("lost" in answer) return failure(`Ray lost it: ${answer.lost}`);
    return failure(endingOf("its process", answer, lastLineOf(answer.errors)));
  }
}
