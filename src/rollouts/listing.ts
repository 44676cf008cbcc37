/** From the paths that a user names to the files that are read. */

import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { refuse } from "../parser/diagnostic.js";
import { systemReason } from "../files/reasons.js";

export interface RolloutFile {
  /** As messages call it. */
  readonly name: string;
  /** None for standard input. */
  readonly path: string | undefined;
  /** What a running trainer adds beyond it is not read. A pipe has none. */
  readonly size: number | undefined;
}

export interface Listing {
  readonly files: readonly RolloutFile[];
  /** The names of a folder's files that were taken for something else. */
  readonly leftOut: ReadonlySet<string>;
}

const DATA = /\.(?:jsonl?|ndjson|csv|tsv|parquet)(?:\.gz)?$/i;
/** Beside one of the first kind, the others are metadata, tasks or the same episodes again. */
const KINDS = [/^(?:results|rollouts)\.\D*$/i, /(?<!\.json|\.json\.gz)$/i];

/** So that `2.jsonl` comes before `10.jsonl`. */
const inNaturalOrder = new Intl.Collator("en", { numeric: true }).compare;

export function listFiles(paths: readonly string[]): Listing {
  const leftOut = new Set<string>();

  function filesAt(path: string): RolloutFile[] {
    try {
      const status = statSync(path);
      if (!status.isDirectory()) {
        return [{ name: path, path, size: status.isFile() ? status.size : undefined }];
      }
      return namesIn(path, leftOut).flatMap((name) => filesAt(join(path, name)));
    } catch (thrown) {
      if (!(thrown as NodeJS.ErrnoException).code) throw thrown;
      refuse("rollouts", `cannot read ${path}: ${systemReason(thrown)}`);
    }
  }

  const files = paths.flatMap((path) => {
    if (path === "-") return { name: "standard input", path: undefined, size: undefined };
    const found = filesAt(path);
    if (found.length > 0) return found;
    refuse("rollouts", `there are no rollouts in ${path}`, {
      hint: "a folder's files are read if they end in .jsonl, .json, .csv, .tsv or .parquet",
    });
  });
  return { files, leftOut };
}

/** Its rollouts and its folders, but for hidden ones, `node_modules` and links to folders. */
function namesIn(folder: string, leftOut: Set<string>): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !name.startsWith(".") && name !== "node_modules",
  );
  const folders = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  const data = entries
    .filter((entry) => !entry.isDirectory() && DATA.test(entry.name))
    .map(({ name }) => name);
  const kind = KINDS.find((pattern) => data.some((name) => pattern.test(name))) ?? DATA;
  for (const name of data) if (!kind.test(name)) leftOut.add(basename(name));
  return [...data.filter((name) => kind.test(name)), ...folders].sort(inNaturalOrder);
}
