/** The dumps that trainers write. A format is a table of default mappings, which `--map` overrides. */

import { isObject, own, type JsonObject } from "../../base/json.js";
import { opensWithMessage } from "../../runtime/chat/message-list.js";

export type Trainer = "verl" | "TRL";

export interface Format {
  readonly name: string;
  /** By a file's first record. */
  readonly fits: (record: JsonObject) => boolean;
  /** Each applies where the record has the path, and lacks the target. */
  readonly mappings: Readonly<Record<string, string>>;
  /** The trainer that writes it, where that logs a `step` in its own way. */
  readonly trainer?: Trainer;
}

const has = (record: JsonObject, ...names: string[]): boolean =>
  names.every((name) => Object.hasOwn(record, name));

/** Several may fit. The messages of verifiers and tau-bench need no mapping. */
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

/** The fields by which the formats are known, and those that they read. */
export const FORMAT_FIELDS = ["input", "output", "score", "gts", "step", "reward", "logprobs"];
