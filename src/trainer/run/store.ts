/** A folder that one process writes, with files that are replaced whole and carry their format. */

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { refuse, RewardError } from "../../base/diagnostic.js";
import { systemReason } from "../../base/files/reasons.js";
import { replaceFile, writing, type Pieces } from "../../base/files/writing.js";
import { isLock, lockFolder } from "./lock.js";

const GO_ON = "what was saved before is whole: mend this, and go on with `--resume`";

export interface Kind {
  /** As in "run". `NOUN.json` marks a folder as one of this kind. */
  readonly noun: string;
  readonly format: number;
  /** The names of all files that are replaced whole. */
  readonly files: RegExp;
}

export class Store {
  readonly release: () => void;

  /** Takes the folder, unless it holds something else. */
  constructor(
    readonly path: string,
    private readonly kind: Kind,
    resumes: boolean,
  ) {
    const isDraft = (name: string): boolean =>
      kind.files.test(/^(.*)\.\d+\.partial$/.exec(name)?.[1] ?? "");
    const names = writing(path, () => {
      mkdirSync(path, { recursive: true });
      return readdirSync(path).filter((name) => !isLock(name) && !isDraft(name));
    });
    const isOfKind = names.includes(`${kind.noun}.json`);
    if (isOfKind ? !resumes : names.length > 0) {
      refuse("output", `${path} ${isOfKind ? `holds a ${kind.noun} already` : "is not empty"}`, {
        hint: isOfKind ? "go on with `--resume`, or name another folder" : "name a new folder",
      });
    }
    this.release = writing(path, () => lockFolder(path));
    this.remove(readdirSync(path).filter(isDraft));
  }

  pathOf(name: string): string {
    return join(this.path, name);
  }

  remove(names: readonly string[]): void {
    for (const name of names) this.change(name, (path) => rmSync(path, { force: true }));
  }

  change(name: string, work: (path: string) => void): void {
    writing(this.pathOf(name), () => work(this.pathOf(name)), GO_ON);
  }

  write(name: string, pieces: Pieces): void {
    this.change(name, (path) => replaceFile(path, pieces));
  }

  writeJson(name: string, value: object): void {
    this.write(name, [`${JSON.stringify({ format: this.kind.format, ...value }, null, 2)}\n`]);
  }

  /** `parse` throws what is wrong with the file, as in "it is damaged". */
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

  /** For `read`: JSON of this format, which has all of the fields. */
  parse<Value>(name: string, bytes: Buffer, fields: readonly (keyof Value)[]): Value {
    const { format } = this.kind;
    const found = JSON.parse(bytes.toString()) as (Value & { format?: unknown }) | null;
    if (typeof found?.format === "number" && found.format > format) {
      throw new Error(`it has format ${found.format}, which needs a later rewardc`);
    }
    if (found?.format === format && fields.every((field) => found[field])) {
      delete found.format;
      return found;
    }
    throw new Error(`it is no ${name} of rewardc`);
  }
}
