/** What `check` tells a person: each problem with its witness, then each file's verdict. */

import type { Examination, Problem } from "../../api/examine.js";
import { marginOf, printable, render } from "../../base/diagnostic.js";
import { showBounds } from "../../base/interval.js";
import { counted } from "../../base/wording.js";
import { summaryOf } from "./summary.js";

/** Beyond either of these, nobody reads a witness. */
const MOST_EPISODES = 12;
const MOST_CHARACTERS = 800;

export function printText(examinations: readonly Examination[]): string {
  const problems = examinations.flatMap((examination) =>
    examination.problems.map((problem, index) =>
      [render(problem), ...witnessLines(problem, index, examination)].join("\n"),
    ),
  );
  const verdicts = [...verdictLines(examinations), summaryOf(examinations)].join("\n");
  return `${[...problems, verdicts].join("\n\n")}\n`;
}

/** As JSON Lines, unless it is too long to show. */
export function shortWitness(witness: readonly object[]): string[] | undefined {
  const episodes = witness.map((episode) => JSON.stringify(episode));
  const fits = episodes.length <= MOST_EPISODES && episodes.join("").length <= MOST_CHARACTERS;
  return fits ? episodes : undefined;
}

/** `printable` writes JSON's own escapes, so the lines can still be pasted. */
function witnessLines(problem: Problem, index: number, examination: Examination): string[] {
  if (!problem.witness) return [];
  const [episodes, recipe] = [shortWitness(problem.witness), argumentsFor(examination)];
  const [title, body] = episodes
    ? [`witness, to paste into \`rewardc score ${recipe} -\`:`, episodes]
    : [
        `the witness, ${counted(problem.witness.length, "episode")}, is too long to show. This prints it:`,
        [`rewardc check ${recipe} --format json | jq -c '.[0].diagnostics[${index}].witness[]'`],
      ];
  return [`= ${title}`, ...body.map((line) => `  ${line}`)].map((line) =>
    printable(marginOf(problem) + line),
  );
}

/** The recipe and its settings, as a shell takes them. */
function argumentsFor({ source: { path }, params }: Examination): string {
  const file = path.startsWith("-") ? `./${path}` : path;
  const word = /^[\w./@+:-]+$/.test(file) ? file : `'${file.replaceAll("'", "'\\''")}'`;
  const settings = Object.entries(params?.applied ?? {});
  return [word, ...settings.map(([name, value]) => `--set ${name}=${value}`)].join(" ");
}

function verdictLines(examinations: readonly Examination[]): string[] {
  const paths = examinations.map(({ source }) => printable(source.path));
  const width = paths.reduce((widest, { length }) => Math.max(widest, length), 0);
  return examinations.map((found, at) => `${paths[at]!.padEnd(width)}  ${verdictOf(found)}`);
}

function verdictOf({ verdict }: Examination): string {
  if (!verdict) return "not checked";
  const { structure, range } = verdict;
  if (!structure || !range) return "module";
  return `${structure.padEnd("unstable".length)}  total in ${showBounds(range)}`;
}
