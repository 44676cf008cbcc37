/** Cuts a stream of bytes into lines of text, holding no more than one line and one block. */

import { isUtf8 } from "node:buffer";
import { encodingProblem } from "./files.js";

const MAX_LINE_BYTES = 128 * 2 ** 20;

/** What is wrong with the line after the last one that was given out. */
export class BadLine extends Error {}

const LINE_FEED = 0x0a;

/** Each iterable has to be read to its end before the next is asked for. */
export async function* linesOf(blocks: AsyncIterable<Buffer>): AsyncGenerator<Iterable<string>> {
  let begun: Buffer[] = [];
  let begunBytes = 0;

  const hold = (bytes: Buffer): void => {
    begunBytes += bytes.length;
    if (begunBytes > MAX_LINE_BYTES) {
      throw new BadLine(`this line is longer than the limit of ${MAX_LINE_BYTES / 2 ** 20} MiB`);
    }
    if (bytes.length > 0) begun.push(bytes);
  };
  const complete = (rest: Buffer): string => {
    if (begun.length === 0) return decode(rest);
    hold(rest);
    const line = Buffer.concat(begun);
    [begun, begunBytes] = [[], 0];
    return decode(line);
  };
  function* split(block: Buffer): Generator<string> {
    let start = 0;
    for (let end; (end = block.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
      yield complete(block.subarray(start, end));
    }
    hold(block.subarray(start));
  }

  for await (const block of blocks) yield split(block);
  if (begun.length > 0) yield [complete(Buffer.alloc(0))];
}

function decode(bytes: Buffer): string {
  const text = bytes.toString();
  if (text.includes("\uFFFD") && !isUtf8(bytes)) throw new BadLine(encodingProblem(bytes));
  return text;
}
