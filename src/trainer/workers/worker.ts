/** A Python process that answers one call at a time. `python/worker` is the other end. */

import { pathInPackage } from "../../api/package.js";
import { error, refuse, RewardError } from "../../base/diagnostic.js";
import { quote } from "../../base/wording.js";
import { Limiter } from "../../runtime/scoring/limiter.js";
import type { Party } from "../blame.js";
import { after, Helper } from "./helper.js";
import { python, setupHint, type Extra } from "./python.js";

interface Failure {
  readonly error: string;
  readonly hint?: string;
  /** Where it was raised, unless it is the worker's own refusal. */
  readonly place?: string;
  /** The module that Python could not import. */
  readonly lacks?: string;
  readonly isOutOfMemory?: boolean;
}

type Reply = { readonly result: unknown } | Failure;

/** What the worker is to the user. */
export type Role = Party | "optimizer";

const DEFAULT_SECONDS = 3600;

const FEWER_TOKENS = "give it fewer tokens at a time, as in hf:NAME,batch=1024";
const LESS_MEMORY: Readonly<Record<Role, string>> = {
  policy: FEWER_TOKENS,
  optimizer: FEWER_TOKENS,
  environment: "let it keep fewer games open",
};

function secondsForACall(): number {
  const given = process.env.REWARDC_WORKER_TIMEOUT || DEFAULT_SECONDS;
  if (Number(given) > 0) return Number(given);
  refuse("usage", `REWARDC_WORKER_TIMEOUT is ${quote(String(given))}, but should be some seconds`);
}

export class Worker {
  private readonly seconds = secondsForACall();
  private readonly turns = new Limiter(1);
  private readonly helper: Helper;
  private answer: (reply: Reply) => void = () => {};
  /** Why it is gone, once it is. */
  private ending: Failure | undefined;

  constructor(
    private readonly role: Role,
    private readonly extra: Extra | undefined,
  ) {
    const command = [python(), pathInPackage("python/worker/main.py")];
    this.helper = new Helper(`the ${role}'s worker`, command, {
      onReply: (reply) => this.answer(reply as Reply),
      onEnd: (reason) => this.end({ error: reason, hint: this.hintFor(reason) }),
    });
  }

  call<Result>(call: string, given: object): Promise<Result> {
    return this.turns.run(async () => {
      const reply = this.ending ?? (await this.exchange(call, given));
      if ("result" in reply) return reply.result as Result;
      throw this.errorOf(call, reply);
    });
  }

  /** It ends the worker if that cannot be opened. */
  async open<Result>(given: object): Promise<Result> {
    try {
      return await this.call("open", given);
    } catch (thrown) {
      this.close();
      throw thrown;
    }
  }

  close(): void {
    this.end({ error: `the ${this.role}'s worker was closed` });
  }

  private exchange(call: string, given: object): Promise<Reply> {
    const timer = after(this.seconds, () =>
      this.end({
        error: `the ${this.role}'s worker did not answer ${quote(call)} within ${this.seconds} s`,
        hint: "REWARDC_WORKER_TIMEOUT sets the seconds",
      }),
    );
    const reply = new Promise<Reply>((answer) => (this.answer = answer));
    this.helper.send({ call, ...given });
    return reply.finally(() => clearTimeout(timer));
  }

  private end(ending: Failure): void {
    this.answer((this.ending ??= ending));
    this.helper.kill();
  }

  private hintFor(reason: string): string | undefined {
    if (reason.includes("did not start")) {
      return `it needs Python 3.10 or later: ${setupHint(this.extra)}`;
    }
    if (!reason.includes("SIGKILL")) return undefined;
    return `that is how the system ends a process when memory runs out; ${LESS_MEMORY[this.role]}`;
  }

  private errorOf(call: string, failure: Failure): RewardError {
    const { role } = this;
    const { error: cause, hint, place, lacks, isOutOfMemory } = failure;
    if (lacks) {
      const message = `the ${role} needs the Python module ${quote(lacks)}`;
      return new RewardError([error(role, message, { hint: setupHint(this.extra) })]);
    }
    if (!place) return new RewardError([error(role, cause, { hint })]);
    const details = {
      notes: [`raised at ${place}`],
      hint: isOutOfMemory ? LESS_MEMORY[role] : undefined,
    };
    return new RewardError([
      error(role, `the ${role} failed in ${quote(call)}: ${cause}`, details),
    ]);
  }
}
