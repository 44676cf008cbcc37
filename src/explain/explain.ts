/** What a recipe needs and what it pays, for a terminal. */

import type { Settings } from "../api/examine.js";
import { loadProgram, loadSpecification } from "../api/program.js";
import { boundsOf } from "../checker/bounds.js";
import { checkSpecification } from "../checker/check.js";
import { reachable } from "../compiler/dag.js";
import type { Node } from "../compiler/graph.js";
import type { Specification } from "../compiler/lower/specification.js";
import { modulesOf, rootsOf, type Program } from "../compiler/program.js";
import { showBounds, showInterval } from "../compiler/ranges.js";
import { printable } from "../parser/diagnostic.js";
import { textOf, type Source, type Span } from "../parser/source.js";
import { documentationOf, summaryOf, type Interval } from "../parser/syntax.js";
import { counted } from "../parser/wording.js";
import { renderPlot } from "../report/plot.js";
import { renderTable } from "../report/table.js";
import { setParams, type ParamValues } from "../runtime/params.js";
import { horizonOf, schedulesOf, valuesOf } from "./schedules.js";

const oneLine = (span: Span): string => printable(textOf(span).replace(/\s+/g, " "));
const stated = (range: Interval): string =>
  Number.isFinite(range.low) || Number.isFinite(range.high) ? showInterval(range) : "";

export function explain(source: Source, settings: Settings, steps: number | undefined): string {
  // A module has a specification too, and is refused only as a program.
  loadProgram(source);
  const specification = loadSpecification(source);
  const { program } = specification;
  const params = setParams(program, settings);
  const { structure, range, lints } = checkSpecification(specification, params);

  const schedules = schedulesOf(program);
  const last = steps ?? horizonOf(schedules, params);
  const blocks = [
    printable(summaryOf(program.namespace.tree)),
    table(["input", "level", "type", "range"], inputRows(program)),
    table(["param", "value", "range"], paramRows(program, params)),
    table(["term", "level", "range", "over an episode"], termRows(specification, params), [
      ["total", "episode", "", showBounds(range!), ""],
    ]),
    settingLines(specification).join("\n"),
    ...schedules.map(
      (node) =>
        `${oneLine(node.span)}\n${renderPlot((step) => valuesOf([node], params, step)[0]!, last, "training step")}`,
    ),
    `It is ${structure}${lints.length > 0 ? `, with ${counted(lints.length, "finding")} that \`rewardc check\` shows` : ""}.`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** Each row ends in a remark. A column that is empty is left out. */
function table(titles: readonly string[], ...sections: string[][][]): string {
  const rows = sections.flat();
  const filled = [...titles, "about"]
    .map((title, at) => ({ title, at, align: "left", isProse: at === titles.length }) as const)
    .filter(({ at }) => rows.some((row) => row[at] !== ""));
  const kept = sections.map((section) => section.map((row) => filled.map(({ at }) => row[at]!)));
  return rows.length > 0 ? renderTable(filled, kept).trimEnd() : "";
}

/** Those that scoring reads, and the fields that the built-in names need. */
function inputRows(program: Program): string[][] {
  const nodes = reachable(rootsOf(program));
  const reading = (name: string, ops: readonly Node["op"][]): Node | undefined =>
    nodes.find((node) => ops.includes(node.op) && "name" in node && node.name === name);
  const declared = [...program.inputs.values()]
    .filter(({ name }) => reading(name, ["input", "summary"]))
    .map(({ name, level, type, optional, range, documentation }) => {
      const graded = reading(name, ["grade"]);
      const from = graded?.op === "grade" ? `Or from the grader \`${graded.grader}\`.` : "";
      const about = `${documentation} ${from}`.trim();
      return [name, level, type + (optional ? "?" : ""), stated(range), about];
    });
  const builtIn = nodes.flatMap(({ op, level }) => {
    if (op === "tokens") return [["tokens", level, "number", "", "A count, or an array of them."]];
    return op === "trainStep" ? [["train_step", level, "number", "", "Or from --step."]] : [];
  });
  return [...declared, ...builtIn];
}

function paramRows(program: Program, params: ParamValues): string[][] {
  const roots = [...rootsOf(program), program.outputs.forecast?.chunk ?? []].flat();
  const read = new Set(reachable(roots).flatMap((node) => (node.op === "param" ? node.name : [])));
  return [...program.params.values()]
    .filter(({ name }) => read.has(name))
    .map(({ name, range, span }) => [
      name,
      String(params.get(name)),
      stated(range),
      commentAt(program, span),
    ]);
}

function termRows(specification: Specification, params: ParamValues): string[][] {
  const { terms, program } = specification;
  const shown = (node: Node): string => showBounds(boundsOf(node, specification, params));
  return [...terms].map(([name, { node, span }]) => [
    name,
    node.level,
    node.level === "episode" ? "" : shown(node),
    shown(program.outputs.terms.get(name)!.node),
    commentAt(program, span),
  ]);
}

/** Of the declaration that begins there. */
function commentAt(program: Program, { source, start }: Span): string {
  const { tree } = modulesOf(program).find((module) => module.tree.source === source)!;
  return documentationOf(
    tree,
    tree.declarations.find(({ span }) => span.start === start)!,
  );
}

function settingLines({ program, hasOwnAdvantage }: Specification): string[] {
  const own = program.namespace.tree.declarations.filter(({ kind }) =>
    ["goal", "advantage", "keep", "forecast"].includes(kind),
  );
  const lines = [...own, ...program.assumptions].map(({ span }) => oneLine(span));
  return hasOwnAdvantage ? lines : [...lines, "advantage = grpo(total), by default"];
}
