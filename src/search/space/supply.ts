/** Which inputs a search may add to its candidates, by what the survey saw of the environment. */

import { showInterval, within } from "../../base/interval.js";
import { quote } from "../../base/wording.js";
import type { Input, Program } from "../../compiler/program.js";
import { isNumeric } from "../../compiler/types/type.js";
import type { Survey } from "../../trainer/session.js";

export function entryFor<Value>(
  name: string,
  byInput: Readonly<Record<string, Value>> = {},
): Value | undefined {
  return Object.hasOwn(byInput, name) ? byInput[name] : undefined;
}

/** Says how a signal that the environment reports breaks the input's declaration, if it does. */
function faultOf(input: Input, survey: Survey): string | undefined {
  const seen = entryFor(input.name, survey.seen);
  if (!seen) return undefined;
  if (input.level === "step" && !seen.isAtEveryStep) return "some steps lack it";
  if (!isNumeric(input)) return undefined;
  if (!seen.numbers) return "it is not a number";
  const { low, high } = seen.numbers.range;
  const outside = [low, high].find((value) => !within(value, input.range));
  return outside === undefined
    ? undefined
    : `it was ${outside}, outside ${showInterval(input.range)}`;
}

/** The survey, with only those inputs that are supplied as the base recipe declares them. */
export function usablePart(
  survey: Survey,
  { inputs }: Program,
  warn: (warning: string) => void,
): Survey {
  const usable = survey.inputs.filter((name) => {
    const fault = inputs.has(name) && faultOf(inputs.get(name)!, survey);
    if (fault) warn(`the search adds no term that reads ${quote(name)}, because ${fault}`);
    return !fault;
  });
  return { ...survey, inputs: usable };
}
