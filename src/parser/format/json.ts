/**
 * Prints the JSON episodes of a test. It works from the tokens, because a parsed value has lost the
 * spelling of its literals and the order of its keys.
 */

import { builders } from "prettier/doc";
import type { Cursor, Doc } from "./cursor.js";

const { fill, group, indent, line, softline } = builders;

export function printJson(cursor: Cursor): Doc {
  if (cursor.peek() === "{") return printMembers(cursor, "}");
  if (cursor.peek() === "[") return printMembers(cursor, "]");
  return printSigned(cursor);
}

/** Prints one token, with its sign if it has one. */
export function printSigned(cursor: Cursor): Doc {
  const first = cursor.take();
  return first === "-" || first === "+" ? [first, cursor.joined()] : first;
}

function printMembers(cursor: Cursor, closer: "}" | "]"): Doc {
  const open = cursor.take();
  if (cursor.peek() === closer) return [open, cursor.close("", closer)];

  const start = cursor.gap(softline);
  const parts: Doc[] = [];
  let onlyNumbers = true;
  while (cursor.peek() !== closer) {
    if (parts.length > 0) parts.push(cursor.gap(line));
    onlyNumbers &&= /^[-+.\d]/.test(cursor.peek());
    const key = closer === "}" ? [cursor.take(), cursor.joined(":"), cursor.gap(" ")] : "";
    parts.push([key, printJson(cursor), cursor.peek() === closer ? "" : ","]);
  }
  const members = onlyNumbers ? fill(parts) : parts;
  return group([open, indent([start, members]), cursor.close(softline, closer)]);
}
