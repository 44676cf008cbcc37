/**
 * The output folder of a run or a search. One process locks it, its files are replaced atomically,
 * and its JSON files carry a format version.
 */

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { refuse, RewardError } from "../base/diagnostic.js";
import { systemReason } from "../base/files/reasons.js";
import { replaceFile, writing, type Pieces } from "../base/files/writing.js";
import { isLock, lockFolder } from "./lock.js";

const RESUME_HINT = "what was saved before is intact: fix this, and continue with `--resume`";

export interface FolderKind {
  /** "run" or "search". A file `NOUN.json` marks a folder as one of this kind. */
  readonly noun: string;
  readonly format: number;
  /**
   * Matches the files that are replaced atomically, so that their leftover temporary files can be
   * removed.
   */
  readonly files: RegExp;
}

export class OutputFolder {
  readonly release: () => void;

  /** Creates and locks the folder. It must be empty, or else be of this kind and be resumed. */
  constructor(
    readonly path: string,
    private readonly kind: FolderKind,
    resumes: boolean,
  ) {
    const isTemporary = (name: string): boolean =>
      kind.files.test(/^(.*)\.\d+\.partial$/.exec(name)?.[1] ?? "");
    const names = writing(path, () => {
      mkdirSync(path, { recursive: true });
      return readdirSync(path).filter((name) => !isLock(name) && !isTemporary(name));
    });
    const isOfKind = names.includes(`${kind.noun}.json`);
    if (isOfKind ? !resumes : names.length > 0) {
      refuse("output", `${path} ${isOfKind ? `holds a ${kind.noun} already` : "is not empty"}`, {
        hint: isOfKind ? "continue with `--resume`, or name another folder" : "name a new folder",
      });
    }
    this.release = writing(path, () => lockFolder(path));
    this.remove(readdirSync(path).filter(isTemporary));
  }

  pathOf(name: string): string {
    return join(this.path, name);
  }

  remove(names: readonly string[]): void {
    for (const name of names) this.change(name, (path) => rmSync(path, { force: true }));
  }

  /** Runs a write to one file, and reports a failure with a hint on how to resume. */
  change(name: string, work: (path: string) => void): void {
    writing(this.pathOf(name), () => work(this.pathOf(name)), RESUME_HINT);
  }

  write(name: string, pieces: Pieces): void {
    this.change(name, (path) => replaceFile(path, pieces));
  }

  writeJson(name: string, value: object): void {
    this.write(name, [`${JSON.stringify({ format: this.kind.format, ...value }, null, 2)}\n`]);
  }

  /**
   * Reads a file, if it exists. `parse` may throw an error that says what is wrong, such as "it is
   * damaged".
   */
  read<Value>(name: string, parse: (bytes: Buffer) => Value): Value | undefined {
    const path = this.pathOf(name);
    try {
      return existsSync(path) ? parse(readFileSync(path)) : undefined;
    } catch (thrown) {
      if (thrown instanceof RewardError) throw thrown;
      const reason = thrown instanceof SyntaxError ? "it is damaged" : systemReason(thrown);
      refuse("resume", `cannot read ${path}: ${reason}`);
    }
  }

  /**
   * Parses JSON inside `read`, and checks its format version and its required fields. `migrations`
   * has a function for each earlier version, which brings it to the current one.
   */
  parse<Value>(
    name: string,
    bytes: Buffer,
    fields: readonly (keyof Value)[],
    migrations: Readonly<Record<number, (stored: Value) => Value>> = {},
  ): Value {
    const { format } = this.kind;
    const parsed = JSON.parse(bytes.toString()) as (Value & { format?: unknown }) | null;
    if (typeof parsed?.format === "number" && parsed.format > format) {
      throw new Error(`it has format ${parsed.format}, which needs a later rewardc`);
    }
    const migrate = typeof parsed?.format === "number" ? migrations[parsed.format] : undefined;
    if (parsed && (migrate || parsed.format === format) && fields.every((field) => parsed[field])) {
      delete parsed.format;
      return migrate ? migrate(parsed) : parsed;
    }
    throw new Error(`it is no ${name} of rewardc`);
  }
}
