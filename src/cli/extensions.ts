/**
 * An output's file extension implies a format. A command writes that format, or refuses the name.
 */

import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import type { Command } from "commander";
import type { Pieces } from "../base/files/writing.js";
import { listOf, printable } from "../base/wording.js";

/** The extensions that imply a format. Any other, such as `.txt` or `.out`, implies none. */
const FORMAT_EXTENSIONS = new Set(
  `json jsonl ndjson csv tsv html htm xml yaml yml toml parquet pq arrow feather ipc orc avro msgpack
  xlsx xls ods docx pdf png jpg jpeg svg pkl pickle npy npz pt pth safetensors h5 hdf5 db sqlite sqlite3 duckdb
  gz zip tar tgz zst zstd bz2 xz lz4 br 7z py pyc ipynb js mjs cjs ts wasm wat wgsl reward`.split(
    /\s+/,
  ),
);

export const withoutGzip = (out: string | undefined): string | undefined =>
  out?.replace(/\.gz$/i, "");

/**
 * The format that `out` implies, or else the `requested` one. `formats` maps extensions to formats.
 */
export function formatFor<Format extends string>(
  command: Command,
  out: string | undefined,
  formats: Readonly<Record<string, Format>>,
  requested: Format | undefined,
): Format | undefined {
  const extension = extname(out ?? "")
    .slice(1)
    .toLowerCase();
  if (!FORMAT_EXTENSIONS.has(extension)) return requested;
  const implied = formats[extension];
  if (implied !== undefined && (requested ?? implied) === implied) return implied;

  const extensions = Object.keys(formats).filter(
    (candidate) => (requested ?? formats[candidate]) === formats[candidate],
  );
  const remedy = `end the name in ${listOf([...extensions.map((candidate) => `.${candidate}`), ".txt"], "or")}`;
  const problem = requested
    ? `the output is ${requested}`
    : `\`${command.name()}\` writes no such file`;
  return command.error(
    printable(`error: --out ${out} ends in .${extension}, but ${problem}; ${remedy}`),
  );
}

/**
 * Compresses the pieces if the name ends in `.gz`. Each piece becomes one member of the gzip file.
 */
export function* gzipIfNamed(out: string | undefined, pieces: Pieces): Pieces {
  if (withoutGzip(out) === out) return yield* pieces;
  // An empty output needs a member too.
  yield gzipSync("");
  for (const piece of pieces) yield gzipSync(piece);
}
