/** Which batch and which group each episode belongs to. */

import { quote } from "../../parser/wording.js";
import { detach } from "../columns.js";
import { Keys } from "../keys.js";
import type { GroupLabel } from "../scores.js";
import { BadValue, isAbsent, isObject, own, readCount, type JsonObject } from "../values.js";
import { BadRecord } from "./record.js";

/** The first of these that an episode has names its group. `id` names an episode, so it is not here. */
export const GROUP_FIELDS = ["group", "uid", "group_id", "task_id", "example_id"];

export function trainStepOf(episode: JsonObject): number | undefined {
  const step = own(episode, "train_step");
  try {
    return isAbsent(step) ? undefined : readCount(step);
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

  groupOf(episode: JsonObject, batch: number): number {
    const field = GROUP_FIELDS.find((name) => !isAbsent(own(episode, name)));
    if (field) {
      const name = nameIn(field, episode[field]);
      const keys = (this.named[batch] ??= new Keys());
      return keys.numberOf(name, (kept) => this.add(batch, kept ?? detach(name as string)));
    }

    const prompt = own(episode, "prompt");
    if (isAbsent(prompt)) return this.add(batch, null);
    // Tasks may share a prompt and differ only in the answer.
    const answer = own(episode, "answer") ?? null;
    const spelled = spell("answer", typeof answer === "number" ? String(answer) : answer);
    const keys = (this.prompted[batch] ??= new Keys());
    return keys.numberOf(`${spell("prompt", prompt)} ${spelled}`, () =>
      this.add(batch, `prompt ${this.prompts++}`),
    );
  }

  private add(batch: number, label: GroupLabel): number {
    this.batches.push(batch);
    return this.labels.push(label) - 1;
  }
}

function nameIn(field: string, value: unknown): string | number {
  if (typeof value === "string") return value;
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
