import { createHash } from "node:crypto";
import { detach } from "./columns.js";

/** A longer text is known by its SHA-256, so that keys do not keep the rollouts in memory. */
const LONGEST_KEPT = 128;
/** A text of this length is hashed too, so that it cannot be taken for another's digest. */
const DIGEST_LENGTH = 44;
/** V8's maps hold at most twice this. */
const TABLE_SIZE = 2 ** 23;

/** Numbers texts from 0, in the order of their first appearance. */
export class Keys {
  size = 0;
  private readonly tables = [new Map<string, number>()];

  numberOf(text: string): number {
    const isKept = text.length <= LONGEST_KEPT && text.length !== DIGEST_LENGTH;
    const key = isKept ? text : createHash("sha256").update(text, "utf16le").digest("base64");
    for (const table of this.tables) {
      const known = table.get(key);
      if (known !== undefined) return known;
    }
    if (this.tables.at(-1)!.size === TABLE_SIZE) this.tables.push(new Map());
    this.tables.at(-1)!.set(detach(key), this.size);
    return this.size++;
  }
}
