/**
 * A run on disk. Whenever its process dies, the folder holds a whole checkpoint or none.
 *
 * New lines go to `metrics.jsonl` first, and then the checkpoint takes the place of the last one. It
 * says how long that file was, so lines that came later are cut off before any are added.
 */

import { createHash } from "node:crypto";
import { fsyncSync, ftruncateSync } from "node:fs";
import { withFile, writePieces } from "../../base/files/writing.js";
import type { StepMetrics } from "../metrics.js";
import type { Progress } from "../trainer.js";
import type { Example } from "./examples.js";
import type { Plan } from "./plan.js";
import { Store } from "./store.js";

/** That of `run.json`, `checkpoint.bin` and `summary.json`. */
const FORMAT = 1;

const [PLAN, METRICS, CHECKPOINT] = ["run.json", "metrics.jsonl", "checkpoint.bin"];
const [SUMMARY, REPORT] = ["summary.json", "report.html"];
const FILES = /^(?:run\.json|checkpoint\.bin|summary\.json|report\.html)$/;

export interface Snapshot {
  readonly progress: Progress;
  /** One for each step so far. */
  readonly history: readonly StepMetrics[];
  readonly examples: readonly Example[];
  readonly policy: Uint8Array;
}

/** The first line of a checkpoint. The policy's bytes follow. */
interface Head extends Progress, Pick<Snapshot, "examples"> {
  readonly metricsBytes: number;
  readonly policySha256: string;
}

const digestOf = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

export class RunFolder extends Store {
  readonly planPath = this.pathOf(PLAN);
  private saved = { lines: 0, bytes: 0 };
  private storedPlan: Plan | undefined;

  constructor(path: string, resumes: boolean) {
    super(path, { noun: "run", format: FORMAT, files: FILES }, resumes);
  }

  readPlan(): Plan | undefined {
    return (this.storedPlan = this.read(PLAN, (bytes) =>
      this.parse<Plan>(PLAN, bytes, ["files", "settings", "params"]),
    ));
  }

  readSnapshot(): Snapshot | undefined {
    return this.read(CHECKPOINT, (bytes) => {
      const end = bytes.indexOf("\n");
      const { steps, episodes, examples, metricsBytes, policySha256 } = this.parse<Head>(
        CHECKPOINT,
        bytes.subarray(0, end),
        ["examples"],
      );
      const policy = bytes.subarray(end + 1);
      if (digestOf(policy) !== policySha256) throw new Error("it is damaged");

      const history = this.read(METRICS, (lines) => {
        if (lines.length < metricsBytes) throw new Error("it has been cut short");
        const kept = lines.subarray(0, metricsBytes).toString().trimEnd();
        return kept.split("\n").map((line) => JSON.parse(line) as StepMetrics);
      });
      if (!history) throw new Error(`its ${METRICS} is gone`);
      this.saved = { lines: steps, bytes: metricsBytes };
      return { progress: { steps, episodes }, history, examples, policy };
    });
  }

  /** A run that fails before this leaves the folder empty. */
  save(plan: Plan, { progress, history, examples, policy }: Snapshot): void {
    // They would be those of a shorter run.
    this.remove([SUMMARY, REPORT]);
    if (plan !== this.storedPlan) this.writeJson(PLAN, plan);
    this.storedPlan = plan;

    const lines = history
      .slice(this.saved.lines)
      .map((metrics) => `${JSON.stringify(metrics)}\n`)
      .join("");
    const append = (file: number): void => {
      ftruncateSync(file, this.saved.bytes);
      writePieces(file, [lines]);
      fsyncSync(file);
    };
    this.change(METRICS, (path) => withFile(path, "a", append));

    const metricsBytes = this.saved.bytes + Buffer.byteLength(lines);
    const head: Head = { ...progress, metricsBytes, policySha256: digestOf(policy), examples };
    this.write(CHECKPOINT, [`${JSON.stringify({ format: FORMAT, ...head })}\n`, policy]);
    this.saved = { lines: history.length, bytes: metricsBytes };
  }

  finish(summary: object, report: string): void {
    this.write(REPORT, [report]);
    this.writeJson(SUMMARY, summary);
  }
}
