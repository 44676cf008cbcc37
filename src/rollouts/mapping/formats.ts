/** The dumps that trainers write. A format is a table of default mappings, which `--map` overrides. */

import { isObject, own, type JsonObject } from "../../base/json.js";
import { opensWithMessage } from "../../runtime/chat/message-list.js";

export type Trainer = "verl" | "TRL";

export interface Format {
  readonly name: string;
  /** Whether a file has this format, judged by its first record. */
  readonly fits: (record: JsonObject) => boolean;
  /** Paths by their targets. A mapping applies if the record has the path and lacks the target. */
  readonly mappings: Readonly<Record<string, string>>;
  /** The trainer that writes this format. Each has its own convention for `step`. */
  readonly trainer?: Trainer;
}

const has = (record: JsonObject, ...names: string[]): boolean =>
  names.every((name) => Object.hasOwn(record, name));

/** A file may fit several formats. The messages of verifiers and tau-bench need no mapping. */
export const FORMATS: readonly Format[] = [
  {
    name: "a verl dump",
    fits: (record) =>
      has(record, "input", "output") && ["score", "gts", "step"].some((name) => has(record, name)),
    mappings: { completion: "output", prompt: "input", answer: "gts" },
    trainer: "verl",
  },
  {
    name: "TRL's completions",
    fits: (record) => has(record, "step", "prompt", "completion"),
    mappings: {},
    trainer: "TRL",
  },
  {
    name: "tau-bench",
    fits: (record) => has(record, "reward") && opensWithMessage(own(record, "traj")),
    mappings: { success: "reward>=1" },
  },
  {
    name: "flat log-probabilities",
    fits: ({ logprobs }) => Array.isArray(logprobs) && !isObject(logprobs[0]),
    mappings: { tokens: "logprobs", logprob: "logprobs" },
  },
];

/** The fields that identify a format, or that its mappings read. */
export const FORMAT_FIELDS = ["input", "output", "score", "gts", "step", "reward", "logprobs"];
