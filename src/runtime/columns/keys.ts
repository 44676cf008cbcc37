import { createHash } from "node:crypto";
import { detach } from "./columns.js";

/** A longer text is known by its SHA-256, so that keys do not keep the rollouts in memory. */
const LONGEST_KEPT = 128;
/** A text of this length is hashed too, so that it cannot be taken for another's digest. */
const DIGEST_LENGTH = 44;
/** V8's maps hold at most twice this. */
const TABLE_SIZE = 2 ** 23;

/** Gives each text or number the same whole number whenever it comes again. */
export class Keys {
  private readonly tables = [new Map<string | number, number>()];
  private size = 0;

  /**
   * New keys are numbered from 0, or by `numberNew`. That is handed the copy of the value which is
   * kept, if one is.
   */
  numberOf(
    value: string | number,
    numberNew?: (kept: string | number | undefined) => number,
  ): number {
    const isKept =
      typeof value === "number" || (value.length <= LONGEST_KEPT && value.length !== DIGEST_LENGTH);
    const key = isKept ? value : createHash("sha256").update(value, "utf16le").digest("base64");
    for (const table of this.tables) {
      const known = table.get(key);
      if (known !== undefined) return known;
    }

    const copy = typeof key === "string" ? detach(key) : key;
    const number = numberNew ? numberNew(isKept ? copy : undefined) : this.size++;
    if (this.tables.at(-1)!.size === TABLE_SIZE) this.tables.push(new Map());
    this.tables.at(-1)!.set(copy, number);
    return number;
  }
}
