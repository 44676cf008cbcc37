/** Joins the deltas of a streamed chat completion into the message that a whole response would hold. */

import { isAbsent, isObject, own, type JsonObject } from "../../base/json.js";
import { setField } from "./names.js";

/** Servers may repeat these fields in every delta. All other texts arrive in pieces. */
const LABEL_FIELDS = ["role", "id", "type", "name", "channel"];

/** Appends a delta to the message, in place. No field is dropped, so scoring sees all that was sent. */
export function appendDelta(message: JsonObject, delta: JsonObject): void {
  for (const [name, piece] of Object.entries(delta)) {
    if (!isAbsent(piece)) setField(message, name, joined(name, own(message, name), piece));
  }
}

function joined(name: string, soFar: unknown, piece: unknown): unknown {
  if (name === "tool_calls" && Array.isArray(soFar) && Array.isArray(piece)) {
    piece.forEach((call, at) => appendCall(soFar, call, at));
    return soFar;
  }
  if (isAbsent(soFar) || soFar === "") return piece;
  if (piece === "" || (piece === soFar && LABEL_FIELDS.includes(name))) return soFar;
  if (typeof soFar === "string" && typeof piece === "string") return soFar + piece;
  // Mistral streams its thoughts as arrays of parts, and then its reply as texts.
  if (Array.isArray(soFar) || Array.isArray(piece)) {
    const parts: unknown[] = Array.isArray(soFar) ? soFar : [soFar];
    for (const part of [piece].flat()) parts.push(part);
    return parts;
  }
  if (!isObject(soFar) || !isObject(piece)) return piece;
  appendDelta(soFar, piece);
  return soFar;
}

/** A piece continues the last call with its `index`, unless it brings another `id`. */
function appendCall(calls: unknown[], piece: unknown, position: number): void {
  if (!isObject(piece)) return void calls.push(piece);
  const index = piece.index ?? position;
  const call = calls.filter(isObject).findLast((earlier) => earlier.index === index);
  if (!call || (piece.id && call.id && piece.id !== call.id)) calls.push({ ...piece, index });
  else appendDelta(call, piece);
}
