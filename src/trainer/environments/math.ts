/** Problems with one answer, in the forms of GSM8K and MATH. An episode is one reply. */

import { refuse } from "../../base/diagnostic.js";
import type { JsonObject } from "../../base/json.js";
import { hashOf } from "../../base/random.js";
import { listOf, quote } from "../../base/wording.js";
import { finalAnswer, mathEqual } from "../../builtins/math/index.js";
import { TEXT } from "../../compiler/types/type.js";
import { listFiles } from "../../rollouts/listing.js";
import { streamFiles } from "../../rollouts/stream.js";
import type { Environment } from "../environment.js";

interface Problem {
  readonly question: string;
  readonly answer: string;
}

const FIELDS = ["question", "problem", "answer", "solution", "split"].map(
  (name) => ({ name, level: "episode", type: TEXT, optional: true, isNeeded: false }) as const,
);

const INSTRUCTION = "Reason step by step, and put the final answer in \\boxed{}.";
/** One problem in this many is held out for validation, and another for the test. */
const HOLD_OUT_EVERY = 10;

function textIn(row: JsonObject, names: readonly string[], place: string): string {
  const field = names
    .map((name) => row[name])
    .find((value) => value !== undefined && value !== null);
  const text = typeof field === "number" ? String(field) : field;
  if (typeof text === "string" && text.trim() !== "") return text;
  refuse("environment", `${place}: a problem needs a text as ${listOf(names.map(quote), "or")}`);
}

/** Splits the problems by a hash of their text, so that the order of the file does not matter. */
function splitByHash(problems: readonly Problem[]): Record<string, Problem[]> {
  const shuffled = problems.toSorted((a, b) => hashOf(a.question) - hashOf(b.question));
  const heldOut = Math.floor(problems.length / HOLD_OUT_EVERY);
  const train = shuffled.slice(2 * heldOut);
  return heldOut === 0
    ? { train }
    : { train, validation: shuffled.slice(0, heldOut), test: shuffled.slice(heldOut, 2 * heldOut) };
}

export async function mathProblems(path: string): Promise<Environment<Problem>> {
  const { chunks, locate } = streamFiles(listFiles([path]), {}, FIELDS);
  const bySplit = new Map<string | undefined, Problem[]>();
  let count = 0;
  for await (const rows of chunks) {
    for (const row of rows) {
      const place = locate(count++).name;
      const question = textIn(row, ["question", "problem"], place);
      const answer = textIn(row, ["answer", "solution"], place);
      const split = "split" in row ? textIn(row, ["split"], place) : undefined;
      if (!bySplit.has(split)) bySplit.set(split, []);
      if (bySplit.has(undefined) && bySplit.size > 1) {
        refuse("environment", `${place}: either every problem has a \`split\`, or none has`);
      }
      bySplit.get(split)!.push({ question, answer });
    }
  }
  if (count === 0) refuse("environment", `${path} holds no problem`);

  return {
    splits: bySplit.has(undefined)
      ? splitByHash(bySplit.get(undefined)!)
      : Object.fromEntries(bySplit),
    maxSteps: 1,
    reset: ({ question, answer }) => ({
      instruction: `${question}\n${INSTRUCTION}`,
      observation: "",
      commands: [],
      step(reply) {
        const success = mathEqual(finalAnswer(reply), finalAnswer(answer));
        const score = Number(success);
        return {
          observation: "",
          commands: [],
          done: true,
          success,
          score,
          progress: score,
          answer,
        };
      },
    }),
  };
}
