/** An output's name promises a format. A command writes that format, or refuses the name. */

import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import type { Command } from "commander";
import type { Pieces } from "../base/files/writing.js";
import { listOf, printable } from "../base/wording.js";

/** Any other ending, such as `.txt` or `.out`, promises nothing. */
const PROMISING = new Set(
  `json jsonl ndjson csv tsv html htm xml yaml yml toml parquet pq arrow feather ipc orc avro msgpack
  xlsx xls ods docx pdf png jpg jpeg svg pkl pickle npy npz pt pth safetensors h5 hdf5 db sqlite sqlite3 duckdb
  gz zip tar tgz zst zstd bz2 xz lz4 br 7z py pyc ipynb js mjs cjs ts wasm wat wgsl reward`.split(
    /\s+/,
  ),
);

export const withoutGzip = (out: string | undefined): string | undefined =>
  out?.replace(/\.gz$/i, "");

/** The format that `out` promises, else the one that was `asked` for. `formats` are by their endings. */
export function formatFor<Format extends string>(
  command: Command,
  out: string | undefined,
  formats: Readonly<Record<string, Format>>,
  asked: Format | undefined,
): Format | undefined {
  const ending = extname(out ?? "")
    .slice(1)
    .toLowerCase();
  if (!PROMISING.has(ending)) return asked;
  const promised = formats[ending];
  if (promised !== undefined && (asked ?? promised) === promised) return promised;

  const endings = Object.keys(formats).filter((own) => (asked ?? formats[own]) === formats[own]);
  const remedy = `end the name in ${listOf([...endings.map((own) => `.${own}`), ".txt"], "or")}`;
  const problem = asked ? `the output is ${asked}` : `\`${command.name()}\` writes no such file`;
  return command.error(
    printable(`error: --out ${out} ends in .${ending}, but ${problem}; ${remedy}`),
  );
}

/** Gzips the pieces where the name ends in `.gz`. A gzip file may be a row of members. */
export function* packedFor(out: string | undefined, pieces: Pieces): Pieces {
  if (withoutGzip(out) === out) return yield* pieces;
  // An empty output needs a member too.
  yield gzipSync("");
  for (const piece of pieces) yield gzipSync(piece);
}
