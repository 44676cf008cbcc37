/** A Hugging Face causal language model in a worker. It writes by scripts, and learns from advantages. */

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { UpdateSettings } from "../../policy.js";
import { Worker, type Role } from "../../workers/worker.js";

export type Part =
  | { readonly given: string }
  | { readonly among: readonly string[] }
  | { readonly most: number; readonly isLine: boolean };

export interface Script {
  readonly prompt: string;
  readonly parts: readonly Part[];
}

export interface Written {
  /** One for each part that is not given. */
  readonly texts: readonly string[];
  /** What the worker needs to learn from it. */
  readonly sample: unknown;
  /** For each of its own tokens: the entropy, the top two and the number of choices. */
  readonly logits: readonly object[];
  /** For each of its own tokens: the log-probability with which it was drawn. */
  readonly logprob: readonly number[];
  readonly value: number;
}

/** A script whose parts are all choices, and the text that was chosen in each. */
export interface Recital extends Script {
  readonly texts: readonly string[];
}

export interface Practice {
  readonly sample: unknown;
  /** For each of its own tokens. */
  readonly advantages: readonly number[];
  readonly target?: number;
}

export interface Imitation {
  readonly prompt: string;
  readonly text: string;
  readonly weight: number;
}

export type Losses = Record<"policy" | "kl" | "value" | "forecast", number>;

export const MODEL_OPTIONS = {
  /** That of the LoRA adapter. */
  rank: 8,
  /** Tokens in one pass through the model. */
  batch: 4096,
  /** Empty for CUDA where there is one. */
  device: "",
};

export class LanguageModel {
  static async open(
    role: Role,
    name: string,
    { rank, batch, device }: typeof MODEL_OPTIONS,
    seed: number,
  ): Promise<LanguageModel> {
    const worker = new Worker(role, "hf");
    const request = { kind: "model", name, rank, batch, device, seed };
    const { placement } = await worker.open<{ placement: string }>(request);
    console.error(`note: the ${role} runs on ${placement}`);
    return new LanguageModel(worker);
  }

  private constructor(private readonly worker: Worker) {}

  /** Without `random`, it takes the likeliest tokens. */
  write(scripts: readonly Script[], random: (() => number) | undefined): Promise<Written[]> {
    const seed = random ? Math.floor(random() * 2 ** 32) : null;
    return this.worker.call("write", { scripts, seed });
  }

  /** Each sample as if it had just been written, and the number of its own tokens. */
  recite(recitals: readonly Recital[]): Promise<{ sample: unknown; tokens: number }[]> {
    return this.worker.call("recite", { recitals });
  }

  /** One step of the optimizer. */
  learn(
    lessons: readonly Practice[],
    texts: readonly Imitation[],
    settings: Omit<UpdateSettings, "epochs" | "minibatches">,
  ): Promise<Losses> {
    return this.worker.call("learn", { lessons, texts, settings });
  }

  save(): Promise<Uint8Array> {
    return throughFile(async (path) => {
      await this.worker.call("save", { path });
      return readFileSync(path);
    });
  }

  load(saved: Uint8Array): Promise<void> {
    return throughFile((path) => {
      writeFileSync(path, saved);
      return this.worker.call("load", { path });
    });
  }

  close(): void {
    this.worker.close();
  }
}

/** A checkpoint can be longer than a line of JSON may be. */
async function throughFile<Result>(work: (path: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), "rewardc-"));
  try {
    return await work(join(folder, "adapter.safetensors"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
