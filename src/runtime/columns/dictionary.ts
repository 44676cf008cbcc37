import { createHash } from "node:crypto";
import { detach } from "./columns.js";

/** A longer text is stored as its SHA-256, so that keys do not keep the rollouts in memory. */
const MAX_UNHASHED_LENGTH = 128;
/** A text of this length is hashed too, so that it cannot be taken for another's digest. */
const DIGEST_LENGTH = 44;
/** A V8 `Map` holds at most twice this many entries, so the dictionary spans several maps. */
const MAX_TABLE_SIZE = 2 ** 23;

/** Dictionary encoding: gives each distinct text or number an integer id. */
export class Dictionary {
  private readonly tables = [new Map<string | number, number>()];
  private size = 0;

  /**
   * Returns the value's id. New values are numbered from 0, or by `assignId`, which receives the
   * stored copy of the value, or undefined if only its hash is stored.
   */
  idOf(value: string | number, assignId?: (kept: string | number | undefined) => number): number {
    const isKept =
      typeof value === "number" ||
      (value.length <= MAX_UNHASHED_LENGTH && value.length !== DIGEST_LENGTH);
    const key = isKept ? value : createHash("sha256").update(value, "utf16le").digest("base64");
    for (const table of this.tables) {
      const known = table.get(key);
      if (known !== undefined) return known;
    }

    const copy = typeof key === "string" ? detach(key) : key;
    const number = assignId ? assignId(isKept ? copy : undefined) : this.size++;
    if (this.tables.at(-1)!.size === MAX_TABLE_SIZE) this.tables.push(new Map());
    this.tables.at(-1)!.set(copy, number);
    return number;
  }
}
