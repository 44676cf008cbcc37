/** Prints the manual's page of built-ins from the registry. */

import type { Example, Family } from "../src/builtins/entry.js";
import { FAMILIES, signatureOfBuiltin, type Builtin } from "../src/builtins/registry.js";
import { SAMPLE_EPISODE, SAMPLE_INPUTS } from "../src/builtins/sample.js";

const INTRODUCTION = `<!-- Made by \`npm run generate\` from src/builtins. Edit the entries there, not this page. -->

# Built-ins

Every recipe sees these functions, and [those of \`core\`](recipes.md#core-functions). A recipe's own names hide them.
The examples read these inputs, on one episode of three steps. An array is the value at each step.

\`\`\`reward
${SAMPLE_INPUTS}
reward r = x
\`\`\`

\`\`\`jsonl
${JSON.stringify(SAMPLE_EPISODE)}
\`\`\`

\`\`\`jsonl
{"step_total": [1, 2, 6]}
\`\`\``;

const showExample = ([expression, value]: Example): string =>
  `\`${expression}\` is \`${JSON.stringify(value, null, " ").replace(/\n ?(?=\])|(?<=\[)\n |\n/g, "")}\``;

function section({ title, introduction, entries }: Family<Builtin>): string {
  const rows = Object.entries(entries).map(([name, entry]) => {
    const examples = entry.examples.map(showExample).join("<br>");
    const cells = [`\`${signatureOfBuiltin(name, entry)}\``, entry.doc, examples];
    return `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  });
  const table = ["| Function | Value | Examples |", "| - | - | - |", ...rows].join("\n");
  return [`## ${title}`, ...(introduction ? [introduction] : []), table].join("\n\n");
}

export function builtinsPage(): string {
  return [INTRODUCTION, ...FAMILIES.map(section)].join("\n\n");
}
