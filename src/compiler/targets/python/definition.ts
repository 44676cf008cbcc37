/** Prints `define_recipe`, the function that builds the recipe's graph in the generated Python. */

import type { Doc } from "prettier";
import { builders, printer } from "prettier/doc";
import { chatNeedsOf } from "../../chat.js";
import { reachable } from "../../dag.js";
import type { Node } from "../../graph.js";
import { requirementsOnParams, type Specification } from "../../lower/specification.js";
import { modulesOf, rootsOf, type Declared, type Program } from "../../program.js";
import { referencesOf } from "../../references.js";
import { fieldsOf } from "../../sources.js";
import { tolerantRequirement } from "../../tolerance.js";
import { ExpressionPrinter, printInput } from "./expressions.js";
import { headerOf } from "./labels.js";
import {
  printCall,
  printComment,
  printDictionary,
  printItems,
  printLiteral,
  printPlace,
  printText,
  printTexts,
  WIDTH,
  withoutFolders,
} from "./literals.js";
import { statementsOf } from "./statements.js";

const { hardline, indent, join } = builders;

const INDENT = 4;

/** `reserved` has the names that the function's variables must not hide. */
export function printDefinition(specification: Specification, reserved: Iterable<string>): string {
  const { program } = specification;
  const { forecast } = program.outputs;
  const guards = program.guards.filter(({ condition }) =>
    reachable([condition]).some(({ op }) => op === "param"),
  );
  const declared = new Set([...specification.results.values()].flat());
  const params = [...declared].filter(({ op }) => op === "param");
  const requirements = requirementsOnParams(specification).map((requirement) => ({
    ...requirement,
    node: tolerantRequirement(specification.graph, requirement.node),
  }));
  const roots = [
    ...requirements.map(({ node }) => node),
    ...rootsOf(program),
    ...(forecast ? [forecast.chunk] : []),
    ...guards.map(({ condition }) => condition),
    ...params,
  ];

  const statements = statementsOf(specification, roots, reserved);
  const names = new Map(statements.map(({ node, name }) => [node, name]));
  const inputOf = (logits: Node): string => (logits.operands[0] as Node & { name: string }).name;
  const expressions = new ExpressionPrinter(program, {
    of: (node) => names.get(node),
    ofLogits: (input) =>
      statements.find(({ node }) => node.op === "logits" && inputOf(node) === input)!.name,
  });

  const comment = (lines: readonly string[]): Doc[] =>
    lines.flatMap((text) => printComment(text, WIDTH - INDENT)).map((text) => [text, hardline]);
  const assignments = statements.map(({ name, node, comments }, place) => [
    comments.length > 0 && place > 0 ? hardline : "",
    comment(comments),
    `${name} = `,
    node.op === "logits"
      ? printInput(program.inputs.get(inputOf(node))!)
      : expressions.definition(node),
  ]);
  const header = comment(headerOf(program.namespace.tree));
  const body = [
    header.length > 0 ? [header, hardline] : "",
    join(hardline, [...assignments, ""]),
    hardline,
    "return ",
    printRecipe(
      { ...program, guards },
      { goal: specification.goal, requirements },
      expressions,
      params,
    ),
  ];
  const doc = ["def define_recipe() -> Recipe:", indent([hardline, body])];
  return printer.printDocToString(doc, { printWidth: WIDTH, tabWidth: INDENT }).formatted;
}

function printRecipe(
  program: Program,
  { goal, requirements }: Pick<Specification, "goal" | "requirements">,
  expressions: ExpressionPrinter,
  params: readonly Node[],
): Doc {
  const { terms, total, stepTotal, metrics, keep, advantage, forecast } = program.outputs;
  const output = ({ node, span }: Declared): Doc =>
    printCall("Output", expressions.value(node), printPlace(span));
  const outputs = (table: ReadonlyMap<string, Declared>): Doc | undefined =>
    table.size > 0
      ? printDictionary([...table].map(([name, declared]) => [name, output(declared)]))
      : undefined;
  const condition = ({ node, title, span }: Declared): Doc =>
    printCall("Condition", expressions.value(node), printText(title), printPlace(span));
  const list = (items: readonly Doc[]): Doc | undefined =>
    items.length > 0 ? printItems("[", items, "]") : undefined;

  const live = new Set(reachable(rootsOf(program)));
  const idlePrimitives = [...program.primitives].flatMap(([name, { node }]) =>
    live.has(node) ? [] : name,
  );
  const { read } = fieldsOf(program);
  const idleInputs = [...program.inputs.keys()].filter((name) => !read.has(name));
  const declares = program.namespace.tree.declarations.flatMap(({ kind }) =>
    kind === "advantage" || kind === "keep" ? kind : [],
  );
  const modules = modulesOf(program).flatMap(({ prefix, uses }) =>
    [...uses].map(([alias, used]) => [prefix + alias, printText(used.prefix)] as const),
  );
  return printKeywords("Recipe", {
    name: printText(withoutFolders(program.source.path).replace(/\.reward$/, "")),
    terms: outputs(terms),
    total: output(total),
    step_total: stepTotal && output(stepTotal),
    metrics: outputs(metrics),
    keep: output(keep),
    advantage: output(advantage),
    verdict_advantages: outputs(program.outputs.verdictAdvantages),
    declares: list(declares.map(printText)),
    goal: goal && live.has(goal.node) ? output(goal) : undefined,
    forecast:
      forecast && printCall("Forecast", expressions.value(forecast.chunk), output(forecast.weight)),
    params: list(params.map((node) => expressions.value(node))),
    guards: list(
      program.guards.map((guard) =>
        condition({ ...guard, node: guard.condition, title: guard.message }),
      ),
    ),
    assumptions: list(program.assumptions.map(condition)),
    references: list(printReferences(program)),
    requirements: list(requirements.map(condition)),
    idle_inputs: list(idleInputs.map(printText)),
    idle_primitives: list(idlePrimitives.map(printText)),
    modules: modules.length > 0 ? printDictionary(modules) : undefined,
    chat: printChatNeeds(program),
  });
}

function printKeywords(callee: string, values: Readonly<Record<string, Doc | undefined>>): Doc {
  const keywords = Object.entries(values).flatMap(([name, value]) =>
    value ? [[`${name}=`, value]] : [],
  );
  return printCall(callee, ...keywords);
}

function printReferences(program: Program): Doc[] {
  return referencesOf(program).map(({ name, isList, isMath, isAlwaysNeeded }) =>
    printKeywords("Reference", {
      name: printText(name),
      is_list: printLiteral(isList),
      is_math: printLiteral(isMath),
      is_always_needed: printLiteral(isAlwaysNeeded),
      at: printPlace(program.inputs.get(name)!.span),
    }),
  );
}

function printChatNeeds(program: Program): Doc {
  const needs = chatNeedsOf(program);
  const wanted = Object.entries(needs.wanted);
  return printKeywords("ChatNeeds", {
    sources: printTexts(needs.sources),
    wanted: printDictionary(wanted.map(([name, isRequired]) => [name, printLiteral(isRequired)])),
    reads_steps: printLiteral(needs.readsSteps),
    step_arrays: printTexts(needs.stepArrays),
    step_values: printTexts(needs.stepValues),
    step_primitives: printTexts(needs.stepPrimitives),
  });
}
