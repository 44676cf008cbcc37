/**
 * A search on disk. Its state is a journal: what each round proposed, and how each trial ended. A
 * search goes on by starting over, and taking from there whatever it would have to work out.
 *
 * A line counts once its line break is written, so one that a kill has cut short is dropped.
 */

import { fsyncSync, ftruncateSync } from "node:fs";
import { withFile, writePieces } from "../base/files/writing.js";
import { isObject } from "../base/json.js";
import { Store } from "../trainer/run/store.js";
import type { Candidate, Proposal } from "./candidates.js";
import type { Plan } from "./plan.js";
import type { Result } from "./trial/job.js";

/** That of `search.json` and `summary.json`. The plan's also stands for the journal. */
const FORMAT = 1;

const [PLAN, JOURNAL, CANDIDATES] = ["search.json", "journal.jsonl", "candidates.jsonl"];
const [BEST, REPORT, SUMMARY] = ["best.reward", "report.html", "summary.json"];
const FILES = /^(?:search\.json|candidates\.jsonl|report\.html|summary\.json|[\w.]+\.reward)$/;
/** A stored plan may come from anyone, and its files must stay inside the folder. */
const RECIPE = /^[\w.]+\.reward$/;

type Entry =
  | { readonly round: number; readonly proposals: readonly Proposal[] }
  | { readonly trial: string; readonly result: Result }
  // The search gave up, so its failures are worth another try.
  | { readonly halted: true };

const lineOf = (value: object): string => `${JSON.stringify(value)}\n`;

export class SearchFolder extends Store {
  readonly planPath = this.pathOf(PLAN);
  readonly rounds = new Map<number, readonly Proposal[]>();
  readonly results = new Map<string, Result>();
  private journalBytes = 0;

  constructor(path: string, resumes: boolean) {
    super(path, { noun: "search", format: FORMAT, files: FILES }, resumes);
  }

  /** Reads all that is stored, and gives the plan. */
  open(): Plan | undefined {
    const plan = this.read(PLAN, (bytes) => {
      const found = this.parse<Plan>(PLAN, bytes, ["files", "settings", "strategy"]);
      return Object.keys(found.files).every((name) => RECIPE.test(name)) ? found : damaged();
    });
    this.read(JOURNAL, (bytes) => {
      this.journalBytes = bytes.lastIndexOf("\n") + 1;
      const lines = bytes.toString("utf8", 0, this.journalBytes).split("\n").slice(0, -1);
      for (const line of lines) this.take(entryOf(line));
    });
    return plan;
  }

  begin(plan: Plan, isStored: boolean): void {
    if (!isStored) {
      // They would be those of a shorter search.
      this.remove([SUMMARY, REPORT, BEST]);
      this.writeJson(PLAN, plan);
    }
    for (const [name, text] of Object.entries(plan.files)) this.write(name, [text]);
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
    this.take(entry);
  }

  list(candidates: readonly Candidate[]): void {
    this.write(CANDIDATES, candidates.map(lineOf));
  }

  finish(best: string, report: string, summary: object): void {
    this.write(BEST, [best]);
    this.write(REPORT, [report]);
    this.writeJson(SUMMARY, summary);
  }

  private take(entry: Entry): void {
    if ("proposals" in entry) {
      this.rounds.set(entry.round, entry.proposals);
    } else if ("result" in entry) {
      this.results.set(entry.trial, entry.result);
    } else {
      for (const [trial, { status }] of this.results) {
        if (status === "failed") this.results.delete(trial);
      }
    }
  }
}

function entryOf(line: string): Entry {
  const entry: unknown = JSON.parse(line);
  if (!isObject(entry)) damaged();
  const { proposals, result, halted } = entry;
  const isProposal = (found: unknown): boolean =>
    isObject(found) && Array.isArray(found.words) && typeof found.source === "string";
  const isSound = Array.isArray(proposals)
    ? proposals.every(isProposal)
    : halted === true ||
      (isObject(result) && (result.status === "failed" || isObject(result.scores)));
  return isSound ? (entry as Entry) : damaged();
}

function damaged(): never {
  throw new Error("it is damaged");
}
