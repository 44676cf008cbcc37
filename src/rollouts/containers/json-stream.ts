/**
 * Splits JSON that is not one value per line into its values: the items of each outermost array, and
 * the objects outside any array. It tracks only brackets and quotes, so an array of any size can be
 * streamed. The caller parses and validates each value.
 */

import type { Cursor } from "../cursor.js";
import type { Blocks } from "./bytes.js";
import { PartialRecord } from "./lines.js";

const [LINE_FEED, SPACE, QUOTE, COMMA, BACKSLASH] = [0x0a, 0x20, 0x22, 0x2c, 0x5c];
const [SLASH, HASH] = [0x2f, 0x23];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];

class JsonSplitter {
  line = 1;
  isInArray = false;
  isInValue = false;
  private depth = 0;
  private isInText = false;
  private isEscaped = false;
  private isInComment = false;
  readonly partial: PartialRecord;

  constructor(private readonly cursor: Cursor) {
    this.partial = new PartialRecord(cursor);
  }

  *split(block: Buffer): Generator<string> {
    for (let start = 0; start < block.length;) {
      if (!this.isInValue) start = this.startIn(block, start);
      if (!this.isInValue) return;
      const end = this.endIn(block, start);
      if (this.isInValue) return this.partial.append(block.subarray(start));
      yield this.partial.complete(block.subarray(start, end));
      start = end;
    }
  }

  private startIn(block: Buffer, from: number): number {
    for (let at = from; at < block.length; at++) {
      const byte = block[at]!;
      if (byte === LINE_FEED) [this.line, this.isInComment] = [this.line + 1, false];
      else if (this.isInComment || byte === SLASH || byte === HASH) this.isInComment = true;
      else if (byte === (this.isInArray ? CLOSE_ARRAY : OPEN_ARRAY)) {
        this.isInArray = !this.isInArray;
      } else if (byte > SPACE && byte !== COMMA) {
        [this.isInValue, this.cursor.line] = [true, this.line];
        return at;
      }
    }
    return block.length;
  }

  private endIn(block: Buffer, from: number): number {
    for (let at = from; at < block.length; at++) {
      const byte = block[at]!;
      if (this.isInText) {
        if (this.isEscaped) this.isEscaped = false;
        else if (byte === BACKSLASH) this.isEscaped = true;
        else if (byte === QUOTE) this.isInText = false;
        else if (byte === LINE_FEED) this.line++;
      } else if (this.depth === 0 && this.endsBareValue(byte)) {
        this.isInValue = false;
        return at;
      } else if (byte === QUOTE) this.isInText = true;
      else if (byte === LINE_FEED) this.line++;
      else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) this.depth++;
      else if ((byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) && --this.depth <= 0) {
        [this.isInValue, this.depth] = [false, 0];
        return at + 1;
      }
    }
    return block.length;
  }

  private endsBareValue(byte: number): boolean {
    return byte === COMMA || byte === LINE_FEED || (byte === CLOSE_ARRAY && this.isInArray);
  }
}

/** Yields the text of each value, with the cursor at the line on which it begins. */
export async function* valuesOf(blocks: Blocks, cursor: Cursor): AsyncGenerator<Iterable<string>> {
  const splitter = new JsonSplitter(cursor);
  for await (const block of blocks) yield splitter.split(block);
  if (splitter.isInValue) {
    yield [splitter.partial.complete(Buffer.alloc(0))];
  } else if (splitter.isInArray) {
    cursor.line = splitter.line;
    cursor.reject("the array has no end", { hint: "the file seems to be cut short" });
  }
}
