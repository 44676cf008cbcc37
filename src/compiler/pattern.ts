import { RE2JS } from "re2js";

/** Why `source` cannot be used as a pattern, in one line; nothing if it can. */
export function patternProblem(source: string): string | undefined {
  try {
    RE2JS.compile(source, RE2JS.DOTALL);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
