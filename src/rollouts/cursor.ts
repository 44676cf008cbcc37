/** Where the reading of a file stands, and what it has to tell. */

import { refuse, type Details } from "../base/diagnostic.js";
import type { JsonObject } from "../base/json.js";

/** A few at a time. Each iterable has to be read to its end before the next is asked for. */
export type Records = AsyncIterable<Iterable<JsonObject>>;

/** What all the files of one input share. */
export interface Remarks {
  readonly guesses: Set<string>;
  /** Only with `--skip-bad`. */
  readonly dropped: { count: number; first?: string } | undefined;
}

export class Cursor {
  /** That of the record at hand, from 1. */
  line = 0;
  /** Parquet has rows and no lines. */
  hasRows = false;

  constructor(
    readonly file: string,
    private readonly remarks: Remarks,
  ) {}

  place(line = this.line): string {
    return this.hasRows ? `${this.file}, row ${line}` : `${this.file}:${line}`;
  }

  guess(text: string): void {
    this.remarks.guesses.add(text);
  }

  refuse(message: string, details?: Details): never {
    refuse("rollouts", `${this.place()}: ${message}`, details);
  }

  /** For a record that cannot be read at all, which `--skip-bad` drops. */
  reject(message: string, { notes, hint }: Details = {}): void {
    const { dropped } = this.remarks;
    if (!dropped) {
      const remedy = "`--skip-bad` drops and counts such lines";
      this.refuse(message, { notes, hint: hint ? `${hint}; ${remedy}` : remedy });
    }
    dropped.count++;
    dropped.first ??= `${this.place()}: ${message}`;
  }
}
