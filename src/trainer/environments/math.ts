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

const REQUEST = "Reason step by step, and put the final answer in \\boxed{}.";
/** One problem in this many is for validation, and one for the test. */
const HELD_OUT = 10;

function textIn(row: JsonObject, names: readonly string[], place: string): string {
  const found = names
    .map((name) => row[name])
    .find((value) => value !== undefined && value !== null);
  const text = typeof found === "number" ? String(found) : found;
  if (typeof text === "string" && text.trim() !== "") return text;
  refuse("environment", `${place}: a problem needs a text as ${listOf(names.map(quote), "or")}`);
}

/** By a hash of their text, so that the order of the file does not matter. */
function dealt(problems: readonly Problem[]): Record<string, Problem[]> {
  const shuffled = problems.toSorted((a, b) => hashOf(a.question) - hashOf(b.question));
  const share = Math.floor(problems.length / HELD_OUT);
  const train = shuffled.slice(2 * share);
  return share === 0
    ? { train }
    : { train, validation: shuffled.slice(0, share), test: shuffled.slice(share, 2 * share) };
}

export async function mathProblems(path: string): Promise<Environment<Problem>> {
  const { chunks, locate } = streamFiles(listFiles([path]), {}, FIELDS);
  const named = new Map<string | undefined, Problem[]>();
  let count = 0;
  for await (const rows of chunks) {
    for (const row of rows) {
      const place = locate(count++).name;
      const question = textIn(row, ["question", "problem"], place);
      const answer = textIn(row, ["answer", "solution"], place);
      const split = "split" in row ? textIn(row, ["split"], place) : undefined;
      if (!named.has(split)) named.set(split, []);
      if (named.has(undefined) && named.size > 1) {
        refuse("environment", `${place}: either every problem has a \`split\`, or none has`);
      }
      named.get(split)!.push({ question, answer });
    }
  }
  if (count === 0) refuse("environment", `${path} holds no problem`);

  return {
    splits: named.has(undefined) ? dealt(named.get(undefined)!) : Object.fromEntries(named),
    maxSteps: 1,
    reset: ({ question, answer }) => ({
      instruction: `${question}\n${REQUEST}`,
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
