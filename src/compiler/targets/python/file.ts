/** Prints one standalone Python file: the recipe, and then the helpers that it uses. */

import type { Specification } from "../../lower/specification.js";
import { rootsOf } from "../../program.js";
import { printDefinition } from "./definition.js";
import { twinOf } from "./expressions.js";
import { homesOf, link } from "./link.js";
import { printComment, withoutFolders } from "./literals.js";
import { mentionsOf, readModule, type Module } from "./modules.js";
import { mentionedBy } from "./statements.js";

const PYTHON_BUILTINS = ["abs"];

const DOCSTRING = `"""
A reward recipe, compiled by rewardc. Change the recipe and compile it again, and not this file.

    score(episodes)      rewards and advantages for rollouts
    score_tensors(...)   the same for padded tensors of torch, on their device

\`compute_score\`, \`reward_func\` and the other names of \`__all__\` are for verl, OpenRLHF, TRL and
verifiers. The rest is private.
"""`;

/** `library` has the modules of `python/rewardc`. */
export function printPython(specification: Specification, library: readonly Module[]): string {
  const homes = homesOf(library);
  for (const node of mentionedBy(rootsOf(specification.program))) {
    const twin = twinOf(node);
    if (twin && !homes.has(twin)) throw new Error(`python/rewardc does not define ${twin}.`);
  }

  // A first printing shows which helpers the function calls, so that its variables need avoid only
  // those names.
  const helpers = [...mentionsOf(printDefinition(specification, homes.keys()))].filter((name) =>
    homes.has(name),
  );
  const definition = printDefinition(specification, [...helpers, ...PYTHON_BUILTINS]);

  const recipe = readModule('"""The recipe, as the helpers see it."""\nRECIPE = define_recipe()\n');
  const mentions = new Set(helpers);
  const { imports, exports, sections } = link([
    ...library,
    { ...recipe, borrows: helpers, definitions: [{ ...recipe.definitions[0]!, mentions }] },
  ]);

  const origin = printComment(`From ${withoutFolders(specification.program.source.path)}.`);
  const listed = `__all__ = [\n${exports.map((name) => `    "${name}",\n`).join("")}]`;
  const head = [DOCSTRING, imports, listed].join("\n\n");
  return `${[head, [...origin, definition].join("\n"), ...sections].join("\n\n\n")}\n`;
}
