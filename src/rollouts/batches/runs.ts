/**
 * Gives a file's episodes their `train_run`, where an input holds several runs.
 *
 * Some evidence is certain, such as `run_a` in a path. The rest are hints: a folder, a file's number
 * or a field such as `epoch` may separate batches, or may only number the rollouts of a task.
 * `separatingHints` decides.
 */

import { isAbsent, own, type JsonObject } from "../../runtime/values.js";
import type { Cursor } from "../cursor.js";
import { put } from "../mapping/names.js";
import type { Wishes } from "../mapping/wishes.js";
import { HINT_FIELDS, ITERATION_FIELDS } from "./fields.js";
import type { Origin } from "./origins.js";
import { countIn, type TrainSteps } from "./train-steps.js";

/** Hints have the same positions in all files of an input: folders, the series, then fields. */
interface Hint {
  readonly position: number;
  readonly guess: string;
  readonly field?: string;
  readonly valueIn: (episode: JsonObject) => string;
}

export class Runs {
  readonly hints: readonly Hint[];
  private readonly certain: string;
  private readonly isMapped: boolean;
  private separating: readonly Hint[] = [];

  constructor(
    first: JsonObject,
    origin: Origin,
    private readonly steps: TrainSteps,
    wishes: Wishes,
    private readonly cursor: Cursor,
  ) {
    this.isMapped = wishes.paths.has("train_run") || !isAbsent(own(first, "train_run"));
    this.hints = this.isMapped ? [] : hintsIn(first, origin, steps.areInRecords, wishes);
    // A step in the records may count anew in each `iteration_3.jsonl`.
    const hasTwoSteps = steps.areInRecords && !wishes.paths.has("train_step");
    this.certain = origin.run + ((hasTwoSteps ? origin.step : undefined) ?? "");
    if (origin.run && !this.isMapped) cursor.guess("the run from each file's path");
  }

  /** From here on, the hints before that position separate batches. */
  separateBy(count: number): void {
    this.separating = this.hints.filter(({ position }) => position < count);
    for (const { guess } of this.separating) this.cursor.guess(guess);
  }

  assign(episode: JsonObject): JsonObject {
    const isValidation = this.steps.assign(episode);
    if (this.isMapped) return episode;
    let run = isValidation ? `validation/${this.certain}` : this.certain;
    for (const { field, valueIn } of this.separating) {
      run += `/${valueIn(episode)}`;
      if (field && ITERATION_FIELDS.includes(field) && !Object.hasOwn(episode, "train_step")) {
        put(episode, "train_step", countIn(episode[field]));
      }
    }
    if (run) put(episode, "train_run", run);
    return episode;
  }
}

function hintsIn(first: JsonObject, origin: Origin, hasStep: boolean, wishes: Wishes): Hint[] {
  const { folders, series, hasNamesake } = origin;
  // A `group` was named on purpose. It reaches across all but folders that repeat each other.
  const isNamed = !isAbsent(own(first, "group"));
  const hints: Hint[] = [];
  if (!isNamed || hasNamesake) {
    folders.forEach((folder, position) =>
      hints.push({
        position,
        guess: "that groups stay within their folders",
        valueIn: () => folder,
      }),
    );
  }
  if (!isNamed && series !== "" && !(hasStep && NUMBERED.test(series))) {
    const guess = "that groups stay within their files";
    hints.push({ position: folders.length, guess, valueIn: () => series });
  }
  HINT_FIELDS.forEach((field, at) => {
    const value = own(first, field);
    const isLabel = typeof value === "string" || typeof value === "number";
    // What the recipe reads of an episode, or what `--map` names, has another meaning.
    const level = wishes.fields.get(field)?.level;
    if (!isLabel || (level && level !== "batch") || wishes.sources.has(field)) return;
    hints.push({
      position: folders.length + 1 + at,
      guess: `that groups stay within one \`${field}\``,
      field,
      valueIn: (episode) => String(own(episode, field)),
    });
  });
  return hints;
}

/** Beside a step in the records, such a file's number says nothing more. */
const NUMBERED = /^(?!seed|v\d)[a-z]*[-_]?\d{1,7}$/;
