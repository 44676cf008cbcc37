/** Takes a trainer through its plan, with checkpoints on the way if there is a folder for them. */

import { setImmediate } from "node:timers/promises";
import { refuse } from "../../base/diagnostic.js";
import { counted, printable } from "../../base/wording.js";
import type { Listener, StepMetrics } from "../metrics.js";
import { loadPolicy, savePolicy } from "../parts.js";
import { Trainer, type Setup } from "../trainer.js";
import { examplesOf, type Example } from "./examples.js";
import type { RunFolder, Snapshot } from "./folder.js";
import type { Plan } from "./plan.js";

/** After a save, training goes on for this many times as long as it took, and at least this long. */
const [SAVING_RATIO, LEAST_MILLISECONDS] = [20, 1000];

export class Run {
  readonly trainer: Trainer;
  private history: StepMetrics[] = [];
  private examples: () => readonly Example[] = () => [];
  private readonly warnings = new Set<string>();
  private nextSave = 0;
  private unsaved = false;

  constructor(
    private readonly setup: Setup,
    private readonly plan: Plan,
    private readonly folder: RunFolder | undefined,
    private readonly listener: Listener,
  ) {
    this.trainer = new Trainer(setup);
  }

  get state(): Omit<Snapshot, "policy"> {
    return { progress: this.trainer.progress, history: this.history, examples: this.examples() };
  }

  async complete(): Promise<void> {
    await this.restore();
    try {
      while (this.trainer.progress.steps < this.plan.steps) {
        // A signal is only seen when the event loop turns.
        if (this.listener.signal) await setImmediate();
        if (this.listener.signal?.aborted) this.stop();
        await this.step();
        if (performance.now() >= this.nextSave) await this.save();
      }
    } catch (thrown) {
      // The signal cancels open calls of graders, and with them the step.
      if (this.listener.signal?.aborted && thrown === this.listener.signal.reason) this.stop();
      throw thrown;
    } finally {
      // Whatever went wrong, the finished steps are worth keeping.
      if (!this.trainer.isUpdating && this.unsaved) await this.save();
    }
  }

  private stop(): never {
    refuse("stopped", `the run was stopped after ${counted(this.trainer.progress.steps, "step")}`, {
      hint: this.folder && "go on with `--resume`",
    });
  }

  private async restore(): Promise<void> {
    const snapshot = this.folder?.readSnapshot();
    if (!snapshot) return;
    const { progress, history, examples, policy } = snapshot;
    if (progress.steps > this.plan.steps) {
      refuse(
        "resume",
        `the run is at step ${progress.steps} already, so it cannot end at ${this.plan.steps}`,
      );
    }
    await loadPolicy(this.setup.policy, policy);
    [this.trainer.progress, this.history, this.examples] = [progress, [...history], () => examples];
  }

  private async step(): Promise<void> {
    const { metrics, batch, warnings } = await this.trainer.step();
    this.history.push(metrics);
    this.unsaved = true;
    this.examples = () => examplesOf(batch);
    this.listener.onStep?.(metrics, this.plan.steps);
    for (const warning of warnings) {
      // A grader's failures are counted anew in each step.
      const kind = warning.replace(/\d.*/s, "");
      if (!this.warnings.has(kind)) this.listener.onWarning?.(`warning: ${printable(warning)}`);
      this.warnings.add(kind);
    }
  }

  private async save(): Promise<void> {
    this.unsaved = false;
    if (!this.folder) return;
    const start = performance.now();
    const policy = await savePolicy(this.setup.policy);
    this.folder.save(this.plan, { ...this.state, policy });
    const now = performance.now();
    this.nextSave = now + Math.max(SAVING_RATIO * (now - start), LEAST_MILLISECONDS);
  }
}
