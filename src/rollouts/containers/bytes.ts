/** Streams a file's bytes, decompressed and as UTF-8 without a byte order mark. */

import { createReadStream } from "node:fs";
import { createGunzip } from "node:zlib";
import type { RolloutFile } from "../listing.js";

export type Blocks = AsyncIterable<Buffer>;

interface Peeked {
  /** The first bytes, which are enough to tell the file's format. */
  readonly head: Buffer;
  /** All bytes, including the head. */
  readonly blocks: Blocks;
}

export interface Opened extends Peeked {
  readonly isGzipped: boolean;
  /** Closes the file, for a caller that will not read the blocks. */
  close(): void;
}

/** The file ends in the middle of its gzip stream, or of a character. */
export class CutShort extends Error {}

const BLOCK_BYTES = 256 * 1024;
const HEAD_BYTES = 64 * 1024;

export async function openBytes({ path, size }: RolloutFile): Promise<Opened> {
  const options = { end: (size || Infinity) - 1, highWaterMark: BLOCK_BYTES };
  const source = path === undefined ? process.stdin : createReadStream(path, options);
  const raw = await peek(source);
  const isGzipped = raw.head[0] === 0x1f && raw.head[1] === 0x8b;
  const text = await inUtf8(isGzipped ? await peek(gunzipped(raw.blocks)) : raw);
  return { ...text, isGzipped, close: () => source.destroy() };
}

async function inUtf8(peeked: Peeked): Promise<Peeked> {
  const encoding = utf16Of(peeked.head);
  if (encoding) return peek(recoded(peeked.blocks, encoding));
  return peeked.head.toString("utf8", 0, 3) === "\uFEFF" ? withoutBom(peeked) : peeked;
}

/** A failure within the head is thrown once the bytes before it have been read. */
async function peek(source: Blocks): Promise<Peeked> {
  const rest = (async function* () {
    yield* source;
  })();
  const taken: Buffer[] = [];
  let failure: unknown;
  try {
    for (let bytes = 0, next; bytes < HEAD_BYTES && !(next = await rest.next()).done;) {
      taken.push(next.value);
      bytes += next.value.length;
    }
  } catch (thrown) {
    failure = thrown;
  }
  const head = Buffer.concat(taken);
  async function* blocks(): Blocks {
    try {
      yield head;
      if (failure) throw failure;
      yield* rest;
    } finally {
      await rest.return();
    }
  }
  return { head, blocks: blocks() };
}

function withoutBom({ head, blocks }: Peeked): Peeked {
  async function* rest(): Blocks {
    for await (const block of blocks) yield block === head ? head.subarray(3) : block;
  }
  return { head: head.subarray(3), blocks: rest() };
}

/** Writes to gunzip by hand, because a piped stream that fails drops what it has already decompressed. */
async function* gunzipped(blocks: Blocks): Blocks {
  const [gunzip, ready] = [createGunzip({ chunkSize: BLOCK_BYTES }), [] as Buffer[]];
  gunzip.on("data", (block: Buffer) => ready.push(block));
  let settle: (thrown?: Error | null) => void = () => {};
  gunzip.on("error", (thrown) => settle(thrown));

  async function* after(start: () => void): Blocks {
    const thrown = await new Promise<NodeJS.ErrnoException | null | undefined>((done) => {
      settle = done;
      start();
    });
    yield* ready.splice(0);
    if (thrown?.code === "Z_BUF_ERROR") throw new CutShort("the gzipped data is cut short");
    if (thrown) throw new Error(`the gzipped data is damaged: ${thrown.message}`);
  }

  for await (const block of blocks) {
    // Pieces are small, since each may decompress to a thousand times its size.
    for (let at = 0; at < block.length && gunzip.writable; at += HEAD_BYTES) {
      yield* after(() => gunzip.write(block.subarray(at, at + HEAD_BYTES), settle));
    }
  }
  if (!gunzip.readableEnded) yield* after(() => gunzip.end().once("end", settle));
}

/** Detects UTF-16 by its byte order mark, or by the zero byte of a first character that is ASCII. */
function utf16Of([first, second]: Buffer): string | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second) ? "utf-16be" : undefined;
}

async function* recoded(blocks: Blocks, encoding: string): Blocks {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = (block: Buffer | undefined, failure: Error): Buffer => {
    try {
      return Buffer.from(decoder.decode(block, { stream: block !== undefined }));
    } catch {
      throw failure;
    }
  };
  const invalid = new Error("it begins as UTF-16, but is not; save it as UTF-8");
  for await (const block of blocks) yield decode(block, invalid);
  yield decode(undefined, new CutShort("it is cut short within a character"));
}
