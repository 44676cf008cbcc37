/** A table's cells are all texts. This reads those that are no numbers as their fields want them. */

import type { JsonObject } from "../../base/json.js";
import { BOOL, NUMBER } from "../../compiler/types/type.js";
import { GROUP_FIELDS } from "../../runtime/episodes/grouping.js";
import { put } from "./names.js";
import { CHATS, type FieldRequest } from "./request.js";
import type { Typing } from "./typing.js";

export function readCells(record: JsonObject, request: FieldRequest, typing: Typing): void {
  for (const [name, raw] of Object.entries(record)) {
    if (typeof raw === "string") put(record, name, cellOf(name, raw, request, typing));
  }
}

function cellOf(
  name: string,
  raw: string,
  { fields, names, declared }: FieldRequest,
  typing: Typing,
): unknown {
  const field = fields.get(name);
  if (field?.type === NUMBER || field?.type === BOOL) {
    return field.level === "token" ? typing.numeric(raw, name) : raw;
  }
  const chat = CHATS.includes(name) ? typing.chat(raw) : raw;
  if (chat !== raw) return chat;
  if (field) {
    return typing.cell(
      field.isReference ? typing.reference(raw) : raw,
      field.type,
      field.optional,
      field.level === "step" || field.level === "token",
    );
  }
  if (GROUP_FIELDS.includes(name) || name === "train_run") return labelIn(raw.trim());
  if (name === "answer") return raw === "" ? null : typing.reference(raw);
  if (CHATS.includes(name)) {
    return raw === "" && name !== "completion" ? null : raw;
  }
  return name !== "train_step" && (!declared || names.has(name)) ? typing.guessed(raw) : raw;
}

/** `7` and `7.0` are the number that they would be in JSON, and `007` is a name. */
function labelIn(text: string): unknown {
  return text === "" ? null : /^(?:0|-?[1-9]\d{0,14})(?:\.0)?$/.test(text) ? Number(text) : text;
}
