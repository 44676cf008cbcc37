/** Prints the manual's page of rules from the rules' own descriptions. */

import type { RuleDoc } from "../src/checker/rule.js";
import { RULES } from "../src/checker/rules/index.js";

const INTRODUCTION = `<!-- Made by \`npm run generate\` from src/checker/rules. Edit the rules' files, not this page. -->

# Rules

What [\`rewardc check\`](commands.md#rewardc-check-path) looks for. An error fails the command, and with \`--strict\`
a warning does too. A line such as \`allow veto "gated on purpose"\` accepts a rule's findings in its file, and leaves
the [structure](../guide/checker.md) as it is. A witness is a list of episodes that show the finding when they are scored.
The lift is what \`total\` gains when the goal goes from its lowest to its highest, and nothing else changes.`;

function overview(rules: readonly RuleDoc[]): string {
  const rows = rules.map(
    ({ name, severity, summary }) =>
      `| [\`${name}\`](#${name}) | ${severity} | ${summary.replaceAll("|", "\\|")} |`,
  );
  return ["| Rule | Severity | Finds |", "| - | - | - |", ...rows].join("\n");
}

function section({ name, severity, summary, explanation, witness, bad, good }: RuleDoc): string {
  const block = (recipe: string): string => `\`\`\`reward\n${recipe}\`\`\``;
  return [
    `## \`${name}\``,
    `${summary} (${severity}).`,
    explanation,
    ...(witness ? [`Witness: ${witness}.`] : []),
    "This raises it:",
    block(bad),
    "This raises nothing:",
    block(good),
  ].join("\n\n");
}

export function rulesPage(): string {
  return [INTRODUCTION, overview(RULES), ...RULES.map(section)].join("\n\n");
}
