/** Fields as people name them: in any letter case, and with spaces for underscores. */

import type { JsonObject } from "../../base/json.js";
import { listOf, quote } from "../../base/wording.js";
import type { Cursor } from "../cursor.js";

export function plainName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
}

/** For each of those names that the record lacks, the field that it spells otherwise. */
export function aliasesIn(
  record: JsonObject,
  names: ReadonlySet<string>,
  cursor: Cursor,
): [name: string, field: string][] {
  const strange = Object.keys(record).filter((field) => !names.has(field));
  return [...names].flatMap((name): [string, string][] => {
    if (Object.hasOwn(record, name)) return [];
    const fields = strange.filter((field) => plainName(field) === plainName(name));
    if (fields.length > 1) {
      cursor.refuse(`${quote(name)} could be ${listOf(fields.map(quote), "or")}`, {
        hint: `choose one, as in --map ${name}=${fields[0]}`,
      });
    }
    return fields.map((field) => [name, field]);
  });
}

/** Unlike an assignment, this takes `__proto__` for a name. */
export function put(holder: JsonObject, name: string, value: unknown): void {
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
