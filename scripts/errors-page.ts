/** Prints the manual's page of error codes. */

import { ERROR_CODES } from "../src/base/codes.js";

const INTRODUCTION = `<!-- Made by \`npm run generate\` from src/base/codes.ts. Edit that file, not this page. -->

# Errors

Each error names its code, as in \`error[type]\`. In the [library](library.md), the code is a diagnostic's \`rule\`. The checker's
findings have [codes of their own](rules.md).`;

export function errorsPage(): string {
  const rows = Object.entries(ERROR_CODES).map(([code, meaning]) => `| \`${code}\` | ${meaning} |`);
  return [INTRODUCTION, ["| Code | Meaning |", "| - | - |", ...rows].join("\n")].join("\n\n");
}
