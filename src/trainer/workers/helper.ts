/** The programs that a run or a search starts, and how it tells of their ends. */

import { spawn, type ChildProcess } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { shorten } from "../../base/wording.js";

/** A timer that is set for longer goes off at once. */
const MOST_MILLISECONDS = 2 ** 31 - 1;

export function after(seconds: number, work: () => void): NodeJS.Timeout {
  return setTimeout(work, Math.min(1000 * seconds, MOST_MILLISECONDS));
}

/** How much of the end of a program's output is read. */
export const TAIL_BYTES = 4096;

/** Node signs off a crash with its version, after the stack. */
const NOISE = /^(?:at |Node\.js v\d|[{}]$|$)/;

export function lastLineOf(output: string): string {
  const lines = output.split(/[\r\n]/).map((line) => line.trim());
  return lines.findLast((line) => !NOISE.test(line)) ?? "";
}

export type Ending = Pick<ChildProcess, "exitCode" | "signalCode">;

export function endingOf(who: string, { signalCode, exitCode }: Ending, lastWords: string): string {
  const ending = signalCode ? `was killed by ${signalCode}` : `ended with status ${exitCode}`;
  return `${who} ${ending}${lastWords && `: ${shorten(lastWords, 300)}`}`;
}

export interface Listener {
  onReply(reply: unknown): void;
  onEnd(reason: string): void;
}

/**
 * A program that takes lines of JSON on standard input and answers on descriptor 3. Its last two
 * arguments are that number and this process's id. It leads a group, which ends with it.
 */
export class Helper {
  private readonly child: ChildProcess;
  private isKilled = false;

  constructor(who: string, [program, ...args]: readonly string[], listener: Listener) {
    const child = (this.child = spawn(program!, [...args, "3", String(process.pid)], {
      stdio: ["pipe", "ignore", "pipe", "pipe"],
      detached: true,
      windowsHide: true,
    }));
    let errors = "";
    child.stderr!.setEncoding("utf8").on("data", (text: string) => {
      errors = (errors + text).slice(-TAIL_BYTES);
    });
    createInterface({ input: child.stdio[3] as Readable })
      .on("line", (line) => listener.onReply(JSON.parse(line)))
      .on("error", () => {});
    // Its end is told once, below.
    child.stdin!.on("error", () => {});
    child.on("error", ({ message }) => listener.onEnd(`${who} did not start: ${message}`));
    child.on("exit", () => {
      this.kill();
      // What it wrote last may still be on its way.
      setTimeout(() => listener.onEnd(endingOf(who, child, lastLineOf(errors))), 50);
    });
  }

  send(message: object): void {
    this.child.stdin!.write(`${JSON.stringify(message)}\n`);
  }

  /** Lets it end by itself. */
  hangUp(): void {
    this.child.stdin!.end();
  }

  kill(): void {
    const { pid } = this.child;
    // One that never started has no id, and a dead one's id may go to another.
    if (pid === undefined || this.isKilled) return;
    this.isKilled = true;
    try {
      process.kill(-pid, "SIGKILL");
    } catch {
      this.child.kill("SIGKILL"); // The group is gone, or the system has no groups.
    }
  }
}
