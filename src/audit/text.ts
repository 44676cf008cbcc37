/** An audit for a terminal. Whatever comes from the rollouts stays text. */

import { counted, printable } from "../base/wording.js";
import { renderTable } from "../report/table.js";
import type { Audit, Shown } from "./report.js";
import {
  DISTRIBUTION_TITLES,
  figuresOf,
  overviewOf,
  rowOf,
  titleOfGroup,
  verdictOf,
  whereOf,
} from "./wording.js";

/** Characters of a text, as an example and in the group, and the examples of one finding. */
const [BRIEF, LONGER, EXAMPLES] = [100, 300, 2];

function excerpt(text: string, most: number): string[] {
  const line = [...text.replace(/\s+/g, " ").trim()];
  const kept =
    line.length <= most ? line : [...line.slice(0, most / 2), " … ", ...line.slice(-most / 2)];
  return line.length > 0 ? [`    ${kept.join("")}`] : [];
}

function linesOf(
  examples: readonly (readonly Shown[])[],
  terms: readonly string[],
  isCompared = false,
): string[] {
  return examples
    .slice(0, EXAMPLES)
    .flatMap((episodes) => [
      "",
      ...episodes.flatMap((episode) => [
        `  ${whereOf(episode)}: ${figuresOf(episode, terms, isCompared)}`,
        ...excerpt(episode.text, BRIEF),
      ]),
    ]);
}

export function renderText(audit: Audit): string {
  const { findings, against, total, terms, group } = audit;
  const names = terms.length > 1 ? terms.map(({ name }) => name) : [];
  const table = renderTable(
    DISTRIBUTION_TITLES.map((title, at) => ({ title, align: at % 6 === 0 ? "left" : "right" })),
    [terms.map(rowOf), ...(terms.length > 1 ? [[rowOf(total)]] : [])],
  );
  const blocks = [
    [overviewOf(audit)],
    ...(against
      ? [
          [
            `against ${against.other}:`,
            ...verdictOf(against, audit).map((line) => `  ${line}`),
            ...linesOf(against.examples, names, true),
          ],
        ]
      : []),
    ...findings.map(({ rule, message, hint, terms: own, examples }) => [
      `finding[${rule}]: ${message}`,
      `  = hint: ${hint}`,
      ...linesOf(examples, names.length > 0 ? own : []),
    ]),
    table.trimEnd().split("\n"),
    [
      titleOfGroup(group),
      ...excerpt(group.prompt && `prompt: ${group.prompt}`, LONGER),
      ...group.episodes.flatMap((episode) => [
        `  ${episode.place}: ${figuresOf(episode, names, against !== null)}`,
        ...excerpt(episode.text, LONGER),
      ]),
    ],
    [findings.length > 0 ? counted(findings.length, "finding") : "no findings"],
  ];
  return `${blocks.map((lines) => lines.map(printable).join("\n")).join("\n\n")}\n`;
}
