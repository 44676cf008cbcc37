/**
 * A run on disk. Whenever its process dies, the folder holds a whole checkpoint or none.
 *
 * New lines go to `metrics.jsonl` first, and then the checkpoint takes the place of the last one. It
 * says how long that file was, so lines that came later are cut off before any are added.
 */

import { createHash } from "node:crypto";
import {
  existsSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { refuse, RewardError } from "../../parser/diagnostic.js";
import { replaceFile, withFile, writePieces, writing, type Pieces } from "../../report/files.js";
import { systemReason } from "../../rollouts/files.js";
import type { StepMetrics } from "../metrics.js";
import type { Progress } from "../trainer.js";
import type { Example } from "./examples.js";
import { isLock, lockFolder } from "./lock.js";
import type { Plan } from "./plan.js";

/** That of `run.json`, `checkpoint.bin` and `summary.json`. */
export const FORMAT = 1;

const [PLAN, METRICS, CHECKPOINT] = ["run.json", "metrics.jsonl", "checkpoint.bin"];
const [SUMMARY, REPORT] = ["summary.json", "report.html"];
const DRAFT = /^(?:run\.json|checkpoint\.bin|summary\.json|report\.html)\.\d+\.partial$/;
const GO_ON = "what was saved before is whole: mend this, and go on with `--resume`";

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

export class RunFolder {
  readonly release: () => void;
  readonly planPath: string;
  private saved = { lines: 0, bytes: 0 };
  private storedPlan: Plan | undefined;

  /** Takes the folder, unless it holds something else. */
  constructor(
    private readonly path: string,
    resumes: boolean,
  ) {
    this.planPath = join(path, PLAN);
    const names = writing(path, () => {
      mkdirSync(path, { recursive: true });
      return readdirSync(path).filter((name) => !isLock(name) && !DRAFT.test(name));
    });
    const isRun = names.includes(PLAN);
    if (isRun ? !resumes : names.length > 0) {
      refuse("output", `${path} ${isRun ? "holds a run already" : "is not empty"}`, {
        hint: isRun ? "go on with `--resume`, or name another folder" : "name a new folder",
      });
    }
    this.release = writing(path, () => lockFolder(path));
    for (const name of readdirSync(path)) if (DRAFT.test(name)) rmSync(join(path, name));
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
    for (const name of [SUMMARY, REPORT]) rmSync(join(this.path, name), { force: true });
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
    const metricsPath = join(this.path, METRICS);
    writing(metricsPath, () => withFile(metricsPath, "a", append), GO_ON);

    const metricsBytes = this.saved.bytes + Buffer.byteLength(lines);
    const head: Head = { ...progress, metricsBytes, policySha256: digestOf(policy), examples };
    this.write(CHECKPOINT, [`${JSON.stringify({ format: FORMAT, ...head })}\n`, policy]);
    this.saved = { lines: history.length, bytes: metricsBytes };
  }

  finish(summary: object, report: string): void {
    this.write(REPORT, [report]);
    this.writeJson(SUMMARY, summary);
  }

  private writeJson(name: string, value: object): void {
    this.write(name, [`${JSON.stringify({ format: FORMAT, ...value }, null, 2)}\n`]);
  }

  private write(name: string, pieces: Pieces): void {
    const path = join(this.path, name);
    writing(path, () => replaceFile(path, pieces), GO_ON);
  }

  private read<Value>(name: string, parse: (bytes: Buffer) => Value): Value | undefined {
    const path = join(this.path, name);
    try {
      return existsSync(path) ? parse(readFileSync(path)) : undefined;
    } catch (thrown) {
      if (thrown instanceof RewardError) throw thrown;
      refuse(
        "resume",
        `cannot read ${path}: ${thrown instanceof SyntaxError ? "it is damaged" : systemReason(thrown)}`,
      );
    }
  }

  private parse<Value>(name: string, bytes: Buffer, fields: readonly (keyof Value)[]): Value {
    const found = JSON.parse(bytes.toString()) as (Value & { format?: unknown }) | null;
    if (typeof found?.format === "number" && found.format > FORMAT) {
      throw new Error(`it has format ${found.format}, which needs a later rewardc`);
    }
    if (found?.format === FORMAT && fields.every((field) => found[field])) return found;
    throw new Error(`it is no ${name} of rewardc`);
  }
}
