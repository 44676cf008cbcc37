/** Which batch and which group each episode belongs to. */

import { isAbsent, isObject, own, type JsonObject } from "../../base/json.js";
import { quote } from "../../base/wording.js";
import { BadValue, decodeCount } from "../../compiler/types/decode.js";
import { detach } from "../columns/columns.js";
import { Keys } from "../columns/keys.js";
import type { GroupLabel } from "../scoring/scores.js";
import { BadRecord } from "./record.js";

/** The first of these that an episode has names its group. `id` names an episode, so it is not here. */
export const GROUP_FIELDS = ["group", "uid", "group_id", "task_id", "example_id"];

/** In an episode that has no `train_step` field, the first of these tells the training steps apart. */
export const STEP_FIELDS = ["global_step", "global_steps", "training_step", "step"];

/** The first of these that an episode has is its reference, if it also has a reply to compare with that. */
const REFERENCE_FIELDS = ["answer", "answers", "ground_truth"];
const REPLY_FIELDS = ["completion", "reply", "response", "output", "messages", "traj"];

/** verl's `uid` for one row, `{uuid}_{rollout}_{sample}`. The uuid names the group. */
export const VERL_ROW_KEY = /^([\da-f-]{36}|[\da-f]{32})_\d+_\d+$/;

export function trainStepOf(episode: JsonObject): number | undefined {
  const step = own(episode, "train_step");
  try {
    return isAbsent(step) ? undefined : decodeCount(step);
  } catch (thrown) {
    throw thrown instanceof BadValue ? new BadRecord(`\`train_step\` ${thrown.message}`) : thrown;
  }
}

/** Numbers the groups of all batches from 0, in the order of their first episodes. */
export class Groups {
  /** For each group. */
  readonly labels: GroupLabel[] = [];
  readonly batches: number[] = [];

  /** For each batch, its groups by name and by prompt. */
  private readonly named: Keys[] = [];
  private readonly prompted: Keys[] = [];
  private prompts = 0;

  /** References are dictionary-encoded. */
  private readonly references = new Keys();
  /** For the first group of each name, the first reference that one of its episodes had. */
  private readonly firstReferences: (number | undefined)[] = [];
  /** The further groups of a name, by its first group and their own reference. */
  private readonly namesakes = new Keys();

  groupOf(episode: JsonObject, batch: number): number {
    const field = firstFieldHeld(episode, GROUP_FIELDS);
    if (field) {
      const name = nameIn(field, episode[field]);
      const named = (this.named[batch] ??= new Keys());
      const group = named.numberOf(name, (kept) => this.add(batch, kept ?? detach(name as string)));
      return field === "group" ? group : this.byReference(group, episode);
    }

    const prompt = own(episode, "prompt");
    if (isAbsent(prompt)) return this.add(batch, null);
    // Tasks may share a prompt and differ only in the answer.
    const answer = own(episode, "answer") ?? null;
    const spelled = spell("answer", typeof answer === "number" ? String(answer) : answer);
    const prompted = (this.prompted[batch] ??= new Keys());
    return prompted.numberOf(`${spell("prompt", prompt)} ${spelled}`, () =>
      this.add(batch, `prompt ${this.prompts++}`),
    );
  }

  /** Two runs or data sets may number their tasks alike. Another reference means another task. */
  private byReference(group: number, episode: JsonObject): number {
    const spelled = referenceOf(episode);
    if (spelled === "") return group;
    const reference = this.references.numberOf(spelled);
    if ((this.firstReferences[group] ??= reference) === reference) return group;
    return this.namesakes.numberOf(`${group} ${reference}`, () =>
      this.add(this.batches[group]!, this.labels[group]!),
    );
  }

  private add(batch: number, label: GroupLabel): number {
    this.batches.push(batch);
    this.firstReferences.push(undefined);
    return this.labels.push(label) - 1;
  }
}

function firstFieldHeld(episode: JsonObject, fields: readonly string[]): string | undefined {
  for (const field of fields) if (!isAbsent(own(episode, field))) return field;
  return undefined;
}

/** The episode's run, and its training step where another field than `train_step` holds that. */
export function runAndStepOf(episode: JsonObject): string {
  const run = own(episode, "train_run");
  const spelled = isAbsent(run) ? "" : spell("train_run", run);
  if (Object.hasOwn(episode, "train_step")) return spelled;
  for (const field of STEP_FIELDS) {
    const step = own(episode, field);
    if (Number.isSafeInteger(step)) return `${spelled} ${step as number}`;
  }
  return spelled;
}

/** An empty text where the episode has none. */
function referenceOf(episode: JsonObject): string {
  const field = firstFieldHeld(episode, REFERENCE_FIELDS);
  if (!field || !firstFieldHeld(episode, REPLY_FIELDS)) return "";
  const reference = episode[field];
  if (typeof reference !== "string") return spell(field, reference);
  // pandas writes the whole numbers of some columns with a point.
  const text = reference.trim();
  return text.endsWith(".0") ? text.slice(0, -2) : text;
}

function nameIn(field: string, value: unknown): string | number {
  if (typeof value === "string") return (field === "uid" && VERL_ROW_KEY.exec(value)?.[1]) || value;
  if (typeof value !== "number") return spell(field, value);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  throw new BadRecord(`${quote(field)} has more digits than a number keeps; put it in quotes`);
}

function spell(field: string, value: unknown): string {
  try {
    if (typeof value === "bigint") return String(value);
    return JSON.stringify(value, typeof value === "object" ? inKeyOrder : undefined);
  } catch {
    throw new BadRecord(`${quote(field)} is nested too deeply to name a group`);
  }
}

function inKeyOrder(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
