/** Gives a text the type that is wanted of it. One that cannot have it stays, for scoring to refuse. */

import { show } from "../../base/json.js";
import { isScalar, traitsOf, type Type } from "../../compiler/types/type.js";
import { opensWithMessage } from "../../runtime/chat/message-list.js";
import type { Cursor } from "../cursor.js";
import { parseFromPython } from "../python-json.js";
import { meansMissing, numberIn, withDecimalPoint, type Decimals } from "./numerals.js";

const BOOLS = new Map([
  ["true", true],
  ["yes", true],
  ["false", false],
  ["no", false],
]);

/** The array or object that a text spells, if it spells one. */
export function structureIn(text: string): unknown {
  if (!/^\s*[[{]/.test(text)) return text;
  try {
    return parseFromPython(text, true);
  } catch {
    return text;
  }
}

export class Typing {
  constructor(
    private readonly cursor: Cursor,
    /** Whether every value is a text, as in CSV. Elsewhere a text that is wanted stays as it is. */
    readonly isTable: boolean,
    private readonly decimals: Decimals | undefined,
  ) {}

  /** A number or a bool, or an array of those. */
  numeric(raw: unknown, name: string): unknown {
    if (typeof raw !== "string") {
      const hasText = Array.isArray(raw) && raw.some((item) => typeof item === "string");
      return hasText
        ? raw.map((item) => (typeof item === "string" ? this.scalar(item, name) : item))
        : raw;
    }
    const found = structureIn(raw);
    return Array.isArray(found) ? this.numeric(found, name) : this.scalar(raw, name);
  }

  /** A cell, for an input that is no number or bool. `mayBeMany` is for a text of each step. */
  cell(raw: unknown, type: Type, isOptional: boolean, mayBeMany: boolean): unknown {
    if (typeof raw !== "string") return raw;
    const { storage, empty } = traitsOf(type);
    const isArray = !isScalar({ type });
    if (raw === "") return isOptional || storage === "summaries" ? null : empty;
    const found = structureIn(raw);
    if (storage === "summaries") return found;
    const areTexts = Array.isArray(found) && found.every((item) => typeof item === "string");
    return areTexts && (mayBeMany || isArray) ? found : raw;
  }

  /** Reads a cell that holds a reference. A spreadsheet with decimal commas saves 0.5 as `0,5`. */
  reference(raw: string): string {
    if (!this.decimals?.inReferences) return raw;
    const text = withDecimalPoint(raw, this.decimals.mark);
    if (text !== raw) this.cursor.guess("decimal commas");
    return text;
  }

  /** A cell that may hold chat messages, and is a text otherwise. */
  chat(raw: unknown): unknown {
    const found = typeof raw === "string" ? structureIn(raw) : raw;
    return opensWithMessage(found) ? found : raw;
  }

  /** A cell whose type nothing tells. It is a number only if that loses nothing. */
  guessed(raw: unknown): unknown {
    if (typeof raw !== "string") return raw;
    const text = raw.trim();
    if (text === "") return null;
    if (/^(?:true|false)$/i.test(text)) return BOOLS.get(text.toLowerCase());
    const number = /^0\d|^\d{16,}$|[^\d.,eE+-]/.test(text)
      ? NaN
      : numberIn(text, this.decimals?.mark);
    return typeof number === "number" && Number.isFinite(number) ? number : structureIn(raw);
  }

  private scalar(raw: string, name: string): unknown {
    const word = raw.trim().toLowerCase();
    if (meansMissing(word)) return null;
    const number = BOOLS.get(word) ?? numberIn(word, this.decimals?.mark);
    if (Array.isArray(number)) {
      this.cursor.refuse(`\`${name}\` is ${show(raw)}, which could be ${number.join(" or ")}`, {
        hint: "no number near the top shows the decimal mark; save it with points, and without thousands separators",
      });
    }
    if (Number.isNaN(number)) return raw;
    if (word.includes(",") && this.decimals?.mark !== ".") this.cursor.guess("decimal commas");
    return number;
  }
}
