/** Which batch and which group each episode belongs to. */

import { quote } from "../../parser/wording.js";
import { detach } from "../columns.js";
import { Keys } from "../keys.js";
import type { GroupLabel } from "../scores.js";
import { BadValue, isAbsent, isObject, own, readCount, type JsonObject } from "../values.js";
import { BadRecord } from "./record.js";

/** The first of these that an episode has names its group. `id` names an episode, so it is not here. */
const GROUP_FIELDS = ["group", "uid", "group_id", "task_id", "example_id"];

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

  private readonly keys = new Keys();
  private readonly groupOfKey: number[] = [];
  private prompts = 0;

  groupOf(episode: JsonObject, batch: number): number {
    const field = GROUP_FIELDS.find((name) => !isAbsent(own(episode, name)));
    if (field) {
      const value = episode[field];
      if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
        throw new BadRecord(
          `${quote(field)} has more digits than a number keeps; put it in quotes`,
        );
      }
      const spelled = spell(field, value);
      const label = (): GroupLabel =>
        typeof value === "number" ? value : detach(typeof value === "string" ? value : spelled);
      return this.named(`${batch} ${spelled}`, label);
    }

    const prompt = own(episode, "prompt");
    if (isAbsent(prompt)) return this.labels.push(null) - 1;
    // Tasks may share a prompt and differ only in the answer.
    const answer = own(episode, "answer") ?? null;
    const task = [
      spell("prompt", prompt),
      spell("answer", typeof answer === "number" ? String(answer) : answer),
    ];
    return this.named(`${batch}: ${task.join(" ")}`, () => `prompt ${this.prompts++}`);
  }

  private named(key: string, label: () => GroupLabel): number {
    return (this.groupOfKey[this.keys.numberOf(key)] ??= this.labels.push(label()) - 1);
  }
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
