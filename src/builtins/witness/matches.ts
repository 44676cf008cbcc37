import { compilePattern } from "../regex/pattern.js";
import { samplesOf } from "../regex/samples.js";
import { additions, repeated, SEPARATORS } from "./edits.js";

/** Adds samples of the pattern, after taking out its matches if there are too many. */
export function* withMatches(
  target: number,
  text: string,
  pattern: string,
  filled = false,
): Iterable<string> {
  const compiled = compilePattern(pattern);
  const base = compiled.count(text) > target ? compiled.replace(text, "") : text;
  const lacking = target - compiled.count(base);
  if (lacking <= 0) yield* [base, ""];
  for (const sample of lacking > 0 ? samplesOf(pattern, filled) : []) {
    for (const separator of lacking > 1 ? SEPARATORS : [""]) {
      yield* additions(base, repeated(lacking, sample.join(""), separator));
    }
  }
}
