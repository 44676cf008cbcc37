/**
 * Reads the tool calls of a chat message. Arguments become canonical JSON, the same as in Python.
 */

import { isAbsent, isObject } from "../../base/json.js";
import {
  attempt,
  badField,
  firstPresent,
  canonicalizeJsonText,
  canonicalJson,
} from "./chat-json.js";
import { toolPartsOf, type Message } from "./message-list.js";

/** A call that is not decoded until the recipe asks for its name or its arguments. */
interface RawCall {
  readonly raw: unknown;
  readonly path: string;
  /** The tool's name if it is a provider's built-in tool, whose calls carry no name. */
  readonly builtIn?: string | undefined;
}

const BUILT_IN_TOOLS = new Map([
  ["executable_code", "code_execution"],
  ["web_search_call", "web_search"],
]);

const ARGUMENT_FIELDS = ["arguments", "input", "args", "parameters", "action", "code"];

export function toolCallsIn(message: Message): RawCall[] {
  const listed = listedCalls(message);
  const parts = toolPartsOf(message);
  if (parts.length === 0) return listed;
  // LangChain lists the calls that it finds in the content a second time.
  const ids = new Set(listed.map(({ raw }) => (isObject(raw) ? raw.id : undefined)));
  const inContent = parts.filter(({ kind, fields }) => {
    const id = fields.call_id ?? fields.id;
    return kind === "call" && !(typeof id === "string" && ids.has(id));
  });
  return [
    ...inContent.map(({ type, fields, path }) => ({
      raw: fields,
      path,
      builtIn: BUILT_IN_TOOLS.get(type),
    })),
    ...listed,
  ];
}

export function firstToolCall(message: Message): { name: string; arguments: string } {
  const [first] = toolCallsIn(message);
  if (!first) return { name: "", arguments: "" };
  const { raw, path: outerPath, builtIn } = first;
  const outer = typeof raw === "string" ? attempt((): unknown => JSON.parse(raw)) : raw;
  if (!isObject(outer)) badField(outerPath, raw, "an object, or the JSON of one");
  const wrapper = ["function", "custom"].find((field) => isObject(outer[field]));
  const call = wrapper ? (outer[wrapper] as typeof outer) : outer;
  const path = wrapper ? `${outerPath}.${wrapper}` : outerPath;

  // Inspect has the name in `function`.
  const name = builtIn ?? call[firstPresent(call, ["name", "function"]) ?? "name"];
  if (typeof name !== "string") badField(`${path}.name`, name, "a text");
  const field = firstPresent(call, ARGUMENT_FIELDS);
  if (!field) return { name, arguments: "" };
  // Arguments that are not valid JSON are the model's mistake and not bad data, so they are kept.
  const rawArguments = call[field];
  const json =
    typeof rawArguments === "string"
      ? canonicalizeJsonText(rawArguments)
      : canonicalJson(rawArguments, `${path}.${field}`);
  return { name, arguments: json };
}

/**
 * The calls listed outside the content. `function_call` is OpenAI's older field for a single call.
 */
function listedCalls({ fields, path }: Message): RawCall[] {
  const listed: RawCall[] = [];
  for (const name of ["tool_calls", "invalid_tool_calls"]) {
    const calls = fields[name];
    if (isAbsent(calls)) continue;
    if (!Array.isArray(calls)) badField(`${path}.${name}`, calls, "an array");
    for (const [at, raw] of calls.entries()) listed.push({ raw, path: `${path}.${name}[${at}]` });
  }
  const single = fields.function_call;
  const isNone =
    isAbsent(single) ||
    single === "" ||
    (isObject(single) && Object.values(single).every(isAbsent));
  return listed.length > 0 || isNone ? listed : [{ raw: single, path: `${path}.function_call` }];
}
