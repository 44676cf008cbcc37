/**
 * A run's folder. Whenever the process dies, the folder holds a complete checkpoint or none.
 *
 * A save first appends to `metrics.jsonl`, and then replaces the checkpoint atomically. The
 * checkpoint records that file's length, so a resumed run truncates any later lines.
 */

import { createHash } from "node:crypto";
import { fsyncSync, ftruncateSync } from "node:fs";
import { withFile, writePieces } from "../../base/files/writing.js";
import { OutputFolder } from "../../experiment/output-folder.js";
import type { StepMetrics } from "../metrics.js";
import type { Progress } from "../trainer.js";
import type { RunConfig } from "./config.js";
import type { Example } from "./examples.js";

/** The format version of `run.json`, `checkpoint.bin` and `summary.json`. */
const FORMAT = 1;

const [CONFIG, METRICS, CHECKPOINT] = ["run.json", "metrics.jsonl", "checkpoint.bin"];
const [SUMMARY, REPORT] = ["summary.json", "report.html"];
const FILES = /^(?:run\.json|checkpoint\.bin|summary\.json|report\.html)$/;

export interface Snapshot {
  readonly progress: Progress;
  /** The metrics of each step so far. */
  readonly history: readonly StepMetrics[];
  readonly examples: readonly Example[];
  readonly policy: Uint8Array;
}

/** The first line of a checkpoint. The policy's bytes follow. */
interface CheckpointHeader extends Progress, Pick<Snapshot, "examples"> {
  readonly metricsBytes: number;
  readonly policySha256: string;
}

const digestOf = (bytes: Uint8Array): string => createHash("sha256").update(bytes).digest("hex");

export class RunFolder extends OutputFolder {
  readonly configPath = this.pathOf(CONFIG);
  private saved = { lines: 0, bytes: 0 };
  private storedConfig: RunConfig | undefined;

  constructor(path: string, resumes: boolean) {
    super(path, { noun: "run", format: FORMAT, files: FILES }, resumes);
  }

  readConfig(): RunConfig | undefined {
    return (this.storedConfig = this.read(CONFIG, (bytes) =>
      this.parse<RunConfig>(CONFIG, bytes, ["files", "settings", "params"]),
    ));
  }

  readSnapshot(): Snapshot | undefined {
    return this.read(CHECKPOINT, (bytes) => {
      const end = bytes.indexOf("\n");
      const { steps, episodes, examples, metricsBytes, policySha256 } =
        this.parse<CheckpointHeader>(CHECKPOINT, bytes.subarray(0, end), ["examples"]);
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

  /** The first save writes the first file, so a run that fails earlier leaves the folder empty. */
  save(config: RunConfig, { progress, history, examples, policy }: Snapshot): void {
    // Any existing summary and report are out of date, since they describe a shorter run.
    this.remove([SUMMARY, REPORT]);
    if (config !== this.storedConfig) this.writeJson(CONFIG, config);
    this.storedConfig = config;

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
    const header: CheckpointHeader = {
      ...progress,
      metricsBytes,
      policySha256: digestOf(policy),
      examples,
    };
    this.write(CHECKPOINT, [`${JSON.stringify({ format: FORMAT, ...header })}\n`, policy]);
    this.saved = { lines: history.length, bytes: metricsBytes };
  }

  finish(summary: object, report: string): void {
    this.write(REPORT, [report]);
    this.writeJson(SUMMARY, summary);
  }
}
