/** Checks that the params of a call do not break the recipe's `require` lines. */

import { error, RewardError } from "../base/diagnostic.js";
import { listOf } from "../base/wording.js";
import { requirementsOnParams, type Specification } from "../compiler/lower/specification.js";
import { setParams } from "../runtime/scoring/params.js";

/** The check returns a promise only if there is something to prove. */
export type ParamCheck = (settings: Readonly<Record<string, unknown>>) => Promise<void> | undefined;

/**
 * Proves the `require` lines that read a changed param, and caches the last settings that passed.
 */
export function requirementCheck(specification: Specification): ParamCheck {
  const { program } = specification;
  const dependent = requirementsOnParams(specification);
  let proved: string | undefined;

  return (settings) => {
    if (dependent.length === 0) return undefined;
    const params = setParams(program, settings);
    const isChanged = (name: string): boolean =>
      params.get(name) !== program.params.get(name)!.value;
    const affected = dependent.filter((requirement) => requirement.params.some(isChanged));
    const changes = [...new Set(affected.flatMap((requirement) => requirement.params))]
      .filter(isChanged)
      .map((name) => `${name} = ${params.get(name)}`);
    if (changes.length === 0 || changes.join() === proved) return undefined;

    return import("../checker/check.js").then(({ checkRequirements }) => {
      const failures = checkRequirements({ ...specification, requirements: affected }, params);
      if (failures.length > 0) {
        const message = `a \`require\` does not hold with ${listOf(changes, "and")}`;
        throw new RewardError([...failures, error("param", message)]);
      }
      proved = changes.join();
    });
  };
}
