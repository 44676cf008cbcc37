/** Cuts a message into parts, whichever provider wrote it, and reads their texts. */

import { isAbsent, isObject, type JsonObject } from "../../base/json.js";
import { quote } from "../../base/wording.js";
import { BadRecord } from "../episodes/record.js";
import { badField, firstPresent, joinTexts, canonicalJson, type Located } from "./chat-json.js";
import { PART_TYPES, type PartKind } from "./part-types.js";

export interface Part extends Located {
  readonly type: string;
  readonly kind: PartKind;
}

/** Servers repeat one thought under several of these names, so only the first is read. */
const THOUGHT_FIELDS = [
  "reasoning_content",
  "reasoning",
  "thinking",
  "thought",
  "reasoning_text",
  "thinking_blocks",
  "reasoning_details",
];

/** How deeply parts may hold parts. */
const MAX_NESTING = 8;

/** The parts of a message's `content`, or of Gemini's `parts`, and then its `refusal`. */
export function contentOf({ fields, path }: Located): Part[] {
  const name = firstPresent(fields, ["content", "parts"]) ?? "content";
  const content = fields[name] ?? [];
  const at = `${path}.${name}`;
  const refusal = fields.refusal ? [partOf("refusal", { fields, path })] : [];
  if (typeof content === "string") return [partAt(content, at), ...refusal];
  if (isAbsent(content)) return refusal;
  if (!Array.isArray(content)) badField(at, content, "a text or an array of parts");
  return [...Array.from(content, (raw, index) => partAt(raw, `${at}[${index}]`)), ...refusal];
}

/** The thought that a server took out of the content. LangChain keeps it in `additional_kwargs`. */
export function separateThought({ fields, path }: Located): string {
  for (const name of THOUGHT_FIELDS) {
    if (isAbsent(fields[name])) continue;
    const thought = textIn(fields[name], `${path}.${name}`, 0);
    if (thought !== "") return thought;
  }
  const extra = fields.additional_kwargs;
  return isObject(extra)
    ? separateThought({ fields: extra, path: `${path}.additional_kwargs` })
    : "";
}

export function partAt(raw: unknown, path: string): Part {
  if (typeof raw === "string") return partOf("text", { fields: { text: raw }, path });
  if (!isObject(raw)) badField(path, raw, "a text or an object");
  const part = knownPart(raw, path);
  if (part) return part;
  if (!isAbsent(raw.type)) badField(`${path}.type`, raw.type, 'a known type, such as "text"');
  throw new BadRecord(`${quote(path)} has no \`type\`, and no field of a known part`);
}

/** The text of a text or thought part, or the tool's output for a call or a result. */
export function textOfPart({ type, kind, fields, path }: Part, depth = 0): string {
  const names = PART_TYPES.get(type)!.fields;
  if (kind === "call" || kind === "result") {
    return joinTexts(names.map((name) => outputIn(fields[name], `${path}.${name}`, depth)));
  }
  // Inspect keeps an encrypted thought in `reasoning`.
  for (const name of fields.redacted === true ? ["summary"] : names) {
    const text = textIn(fields[name], `${path}.${name}`, depth);
    if (text !== "") return text;
  }
  return "";
}

function partOf(type: string, { fields, path }: Located): Part {
  // Gemini marks a text as a thought.
  const kind = type === "text" && fields.thought === true ? "thought" : PART_TYPES.get(type)!.kind;
  return { type, kind, fields, path };
}

/** The parts of Gemini and Bedrock have no `type`: a field such as `toolUse` names it. */
function knownPart(fields: JsonObject, path: string): Part | undefined {
  const { type } = fields;
  if (!isAbsent(type)) {
    return typeof type === "string" && PART_TYPES.has(type)
      ? partOf(type, { fields, path })
      : undefined;
  }
  const present = Object.keys(fields).filter((name) => !isAbsent(fields[name]));
  if (present.length === 0 || present.includes("text")) return partOf("text", { fields, path });
  const parts = present.flatMap((name) => {
    const [type, inner] = [name.replace(/[A-Z]/g, (c) => `_${c.toLowerCase()}`), fields[name]];
    if (!PART_TYPES.has(type) || (type === "thought" && typeof inner === "boolean")) return [];
    const isWrapper = isObject(inner) && type !== "json";
    return partOf(type, isWrapper ? { fields: inner, path: `${path}.${name}` } : { fields, path });
  });
  return parts.find(({ kind }) => kind !== "opaque") ?? parts[0];
}

/** Reads a text, which may itself be written as a part or as an array of parts. */
function textIn(raw: unknown, path: string, depth: number): string {
  if (isAbsent(raw)) return "";
  if (typeof raw === "string") return raw;
  if (depth >= MAX_NESTING || !(isObject(raw) || Array.isArray(raw))) badField(path, raw, "a text");
  if (isObject(raw)) return textOfPart(partAt(raw, path), depth + 1);
  return raw.map((item, at) => textOfPart(partAt(item, `${path}[${at}]`), depth + 1)).join("");
}

/**
 * A tool may return any data. Whatever is not a text or a known part is written as canonical JSON.
 */
function outputIn(raw: unknown, path: string, depth: number): string {
  if (isAbsent(raw)) return "";
  if (typeof raw === "string") return raw;
  const isList = Array.isArray(raw);
  const items: unknown[] = isList ? raw : [raw];
  const parts = items.map((item, at) =>
    isObject(item) && (isList || !isAbsent(item.type))
      ? knownPart(item, isList ? `${path}[${at}]` : path)
      : undefined,
  );
  if (depth >= MAX_NESTING || (parts.every((part) => !part) && items.length > 0)) {
    return canonicalJson(raw, path);
  }
  return joinTexts(
    parts.map((part, at) => (part ? textOfPart(part, depth + 1) : canonicalJson(items[at], path))),
  );
}
