/** Runs the math grader of Node and its Python twin on the same texts. */

import { execFile } from "node:child_process";
import { isDeepStrictEqual, promisify } from "node:util";
import { sameValue } from "../../src/builtins/math/compare/equivalence.js";
import { boxed, finalAnswer, mathEqual, toNumber } from "../../src/builtins/math/index.js";
import { attempt, MAX_ANSWER_LENGTH, newBudget } from "../../src/builtins/math/limits.js";
import { tokenize } from "../../src/builtins/math/syntax/tokens.js";
import { nestTokens } from "../../src/builtins/math/syntax/trees.js";
import { readAnswer } from "../../src/builtins/math/values/read.js";
import { pythonOf } from "./environment.js";

export type Pair = readonly [reply: string, reference: string];

/** The first few pairs on which the two differ. REWARDC_PYTHON names another interpreter. */
export async function disagreements(pairs: readonly Pair[]): Promise<unknown[]> {
  const python = await inPython(pairs);
  return pairs
    .map((pair, at) => ({ pair, node: inNode(pair), python: python[at] }))
    .filter(({ node, python }) => !isDeepStrictEqual(node, python))
    .slice(0, 5);
}

async function inPython(pairs: readonly Pair[]): Promise<unknown[]> {
  const running = promisify(execFile)(
    process.env.REWARDC_PYTHON ?? pythonOf("core"),
    ["-W", "error", "test/python/answers_twin.py"],
    { env: { ...process.env, PYTHONPATH: "python" }, maxBuffer: Infinity },
  );
  running.child.stdin!.end(JSON.stringify(pairs));
  return JSON.parse((await running).stdout) as unknown[];
}

function inNode([reply, reference]: Pair): unknown {
  const answers = [finalAnswer(reply), finalAnswer(reference)] as const;
  return {
    boxed: boxed(reply),
    answers,
    number: bitsOf(toNumber(reply)),
    equal: mathEqual(reply, reference),
    correct: mathEqual(...answers),
    operationsLeft: operationsLeft(answers),
  };
}

function bitsOf(number: number): string | null {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(number);
  return Number.isNaN(number) ? null : bytes.toString("hex");
}

/** Most wrong readings leave the verdict "no" as it is, but few cost exactly the same. */
function operationsLeft([reply, reference]: Pair): number {
  const budget = newBudget();
  const read = (text: string) =>
    readAnswer(nestTokens(tokenize(text.slice(0, MAX_ANSWER_LENGTH))), budget);
  attempt(() => sameValue(read(reply), read(reference), budget));
  return budget.left;
}
