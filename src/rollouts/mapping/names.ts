/** Matches field names as people write them: in any letter case, and with spaces for underscores. */

import type { JsonObject } from "../../base/json.js";
import { listOf, quote } from "../../base/wording.js";
import type { Cursor } from "../cursor.js";

export function normalizedName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
}

/** Pairs each of `names` that the record lacks with the field that is another spelling of it. */
export function aliasesIn(
  record: JsonObject,
  names: ReadonlySet<string>,
  cursor: Cursor,
): [name: string, field: string][] {
  const unknownFields = Object.keys(record).filter((field) => !names.has(field));
  return [...names].flatMap((name): [string, string][] => {
    if (Object.hasOwn(record, name)) return [];
    const fields = unknownFields.filter((field) => normalizedName(field) === normalizedName(name));
    if (fields.length > 1) {
      cursor.refuse(`${quote(name)} could be ${listOf(fields.map(quote), "or")}`, {
        hint: `choose one, as in --map ${name}=${fields[0]}`,
      });
    }
    return fields.map((field) => [name, field]);
  });
}

/** Sets a field. Unlike an assignment, it treats `__proto__` as an ordinary name. */
export function setField(holder: JsonObject, name: string, value: unknown): void {
  if (name !== "__proto__") (holder as Record<string, unknown>)[name] = value;
  else {
    Object.defineProperty(holder, name, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
}
