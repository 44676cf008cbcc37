/** A list of chat messages, and the texts in it. They are read only when they are asked for. */

import { quote } from "../../parser/wording.js";
import { isAbsent, isObject, own, show, type JsonObject } from "../values.js";
import { BadRecord } from "./record.js";

export interface Message {
  readonly fields: JsonObject;
  /** As in `completion[2]`. */
  readonly path: string;
}

const OTHER_ROLES: readonly unknown[] = ["system", "developer", "user", "tool", "function"];

/** Each message of the assistant is a turn. */
export class Chat {
  readonly turns: Message[] = [];
  /** The others' messages before each turn, and after the last. */
  readonly between: Message[][] = [[]];

  constructor(
    private readonly episode: JsonObject,
    private readonly source: string,
  ) {
    for (const message of messagesIn(episode, source)) {
      if (message.fields.role === "assistant") {
        this.turns.push(message);
        this.between.push([]);
      } else this.between.at(-1)!.push(message);
    }
    // An assistant under another name must not pass for one that said nothing.
    const stranger = this.between[0]!.find(({ fields }) => !OTHER_ROLES.includes(fields.role));
    if (this.turns.length === 0 && stranger) {
      badField(`${stranger.path}.role`, stranger.fields.role, '"assistant" for the agent\'s turns');
    }
  }

  /** `messages` and `traj` hold their own prompt, unless they open with the assistant. */
  observation(step: number): string {
    const before = this.between[step]!;
    const followsPrompt = step === 0 && (this.source === "completion" || before.length === 0);
    return joinTexts([followsPrompt ? promptOf(this.episode) : "", ...before.map(textOf)]);
  }
}

export function opensWithMessage(raw: unknown): boolean {
  return Array.isArray(raw) && isObject(raw[0]) && Object.hasOwn(raw[0], "role");
}

export function promptOf(episode: JsonObject): string {
  const prompt = own(episode, "prompt");
  if (isAbsent(prompt)) return "";
  if (typeof prompt === "string") return prompt;
  if (!Array.isArray(prompt)) badField("prompt", prompt, "a text or an array of messages");
  return joinTexts(messagesIn(episode, "prompt").map(textOf));
}

export function textOf({ fields, path }: Message): string {
  const content = own(fields, "content");
  if (isAbsent(content)) return "";
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) badField(`${path}.content`, content, "a text or an array of parts");
  return content.map((part, index) => textOfPart(part, `${path}.content[${index}]`)).join("");
}

export function textWithReasoning(message: Message): string {
  const reasoning = optionalText(message.fields, "reasoning_content", message.path);
  return (reasoning && `<think>${reasoning}</think>`) + textOf(message);
}

export function joinTexts(texts: readonly string[]): string {
  return texts.filter((text) => text !== "").join("\n");
}

export function badField(path: string, raw: unknown, wanted: string): never {
  const found = isAbsent(raw) ? "missing" : show(raw);
  throw new BadRecord(`${quote(path)} is ${found}, but should be ${wanted}`);
}

function messagesIn(episode: JsonObject, source: string): Message[] {
  return Array.from(episode[source] as unknown[], (fields, index) => {
    const path = `${source}[${index}]`;
    if (!isObject(fields)) badField(path, fields, "a message: an object with a `role`");
    if (typeof fields.role !== "string") badField(`${path}.role`, fields.role, "a text");
    return { fields, path };
  });
}

const TEXT_TYPES: readonly unknown[] = ["text", "input_text", "output_text"];

/** Images and other parts have none. */
function textOfPart(part: unknown, path: string): string {
  if (typeof part === "string") return part;
  if (!isObject(part)) badField(path, part, "a text or an object");
  return TEXT_TYPES.includes(part.type ?? "text") ? optionalText(part, "text", path) : "";
}

function optionalText(holder: JsonObject, name: string, path: string): string {
  const raw = own(holder, name);
  if (isAbsent(raw)) return "";
  return typeof raw === "string" ? raw : badField(`${path}.${name}`, raw, "a text");
}
