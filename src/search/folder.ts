/**
 * A search's folder. Its state is an append-only journal of each round's proposals and each trial's
 * result. A resumed search starts from the beginning, and replays whatever the journal has.
 *
 * A line counts only once its line break is written, so a line that a kill cut short is dropped.
 */

import { fsyncSync, ftruncateSync } from "node:fs";
import { withFile, writePieces } from "../base/files/writing.js";
import { isObject } from "../base/json.js";
import { OutputFolder } from "../experiment/output-folder.js";
import type { Candidate, Proposal } from "./candidates.js";
import type { SearchConfig } from "./config.js";
import { configFromFormat1, proposalFromAnyFormat } from "./migration.js";
import type { TrialResult } from "./trial/job.js";

/**
 * The format version of `search.json` and `summary.json`. The version in `search.json` also covers
 * the journal.
 */
const FORMAT = 2;

const [CONFIG, JOURNAL, CANDIDATES] = ["search.json", "journal.jsonl", "candidates.jsonl"];
const [BEST, REPORT, SUMMARY] = ["best.reward", "report.html", "summary.json"];
const FILES = /^(?:search\.json|candidates\.jsonl|report\.html|summary\.json|[\w.]+\.reward)$/;
/** A stored config is untrusted, so its file names must not lead out of the folder. */
const RECIPE_FILE_NAME = /^[\w.]+\.reward$/;

/** The name under which the journal keeps the survey of the environment. */
export const SURVEY = "survey";

type Entry =
  | { readonly round: number; readonly proposals: readonly Proposal[] }
  | { readonly trial: string; readonly result: TrialResult }
  // The search stopped on failures. This entry discards them, so that a resumed search retries
  // those trials.
  | { readonly halted: true };

const lineOf = (value: object): string => `${JSON.stringify(value)}\n`;

export class SearchFolder extends OutputFolder {
  readonly configPath = this.pathOf(CONFIG);
  readonly rounds = new Map<number, readonly Proposal[]>();
  readonly results = new Map<string, TrialResult>();
  private journalBytes = 0;

  constructor(path: string, resumes: boolean) {
    super(path, { noun: "search", format: FORMAT, files: FILES }, resumes);
  }

  get trialResults(): TrialResult[] {
    return [...this.results].flatMap(([name, result]) => (name === SURVEY ? [] : result));
  }

  /** Reads the journal, and returns the stored config if there is one. */
  open(): SearchConfig | undefined {
    const config = this.read(CONFIG, (bytes) => {
      const fields = ["files", "settings", "strategy"] as const;
      const stored = this.parse<SearchConfig>(CONFIG, bytes, fields, { 1: configFromFormat1 });
      return Object.keys(stored.files).every((name) => RECIPE_FILE_NAME.test(name))
        ? stored
        : damaged();
    });
    this.read(JOURNAL, (bytes) => {
      this.journalBytes = bytes.lastIndexOf("\n") + 1;
      const lines = bytes.toString("utf8", 0, this.journalBytes).split("\n").slice(0, -1);
      for (const line of lines) this.applyEntry(parseEntry(line));
    });
    return config;
  }

  begin(config: SearchConfig, isStored: boolean): void {
    if (!isStored) {
      // Any existing results are out of date, since they describe a shorter search.
      this.remove([SUMMARY, REPORT, BEST]);
      this.writeJson(CONFIG, config);
    }
    for (const [name, text] of Object.entries(config.files)) this.write(name, [text]);
  }

  record(entry: Entry): void {
    const line = lineOf(entry);
    const append = (file: number): void => {
      ftruncateSync(file, this.journalBytes);
      writePieces(file, [line]);
      fsyncSync(file);
    };
    this.change(JOURNAL, (path) => withFile(path, "a", append));
    this.journalBytes += Buffer.byteLength(line);
    this.applyEntry(entry);
  }

  writeCandidates(candidates: readonly Candidate[]): void {
    this.write(CANDIDATES, candidates.map(lineOf));
  }

  finish(best: string, report: string, summary: object): void {
    this.write(BEST, [best]);
    this.write(REPORT, [report]);
    this.writeJson(SUMMARY, summary);
  }

  private applyEntry(entry: Entry): void {
    if ("proposals" in entry) {
      this.rounds.set(entry.round, entry.proposals.map(proposalFromAnyFormat));
    } else if ("result" in entry) {
      this.results.set(entry.trial, entry.result);
    } else {
      for (const [trial, { status }] of this.results) {
        if (status === "failed") this.results.delete(trial);
      }
      if (this.trialResults.length > 0) return;
      // Nothing has worked yet, and the fix may change what the environment reports.
      this.results.clear();
      this.rounds.clear();
    }
  }
}

function parseEntry(line: string): Entry {
  const entry: unknown = JSON.parse(line);
  if (!isObject(entry)) damaged();
  const { proposals, result, halted } = entry;
  const isProposal = (item: unknown): boolean =>
    isObject(item) && Array.isArray(item.tokens ?? item.words) && typeof item.source === "string";
  const isValid = Array.isArray(proposals)
    ? proposals.every(isProposal)
    : halted === true ||
      (isObject(result) && (result.status === "failed" || isObject(result.scores)));
  return isValid ? (entry as Entry) : damaged();
}

function damaged(): never {
  throw new Error("it is damaged");
}
