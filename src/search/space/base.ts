/**
 * The base recipe, from which a search starts. A candidate is the base with one formula in place of
 * its reward terms.
 */

import { format } from "../../api/format.js";
import { loadSpecification } from "../../api/program.js";
import { refuse, RewardError } from "../../base/diagnostic.js";
import { textOf, type Source } from "../../base/source.js";
import { unused } from "../../checker/rules/unused.js";
import { reachable } from "../../compiler/dag.js";
import type { Specification } from "../../compiler/lower/specification.js";
import type { Namespace } from "../../compiler/program.js";
import type { Declaration } from "../../parser/syntax.js";
import { namesIn } from "./names.js";
import { signalsOf, type Signal } from "./signals.js";

export const BASE_FILE = "base.reward";

export const DERL_BASE = `use agent

goal = agent.success

reward mean = (agent.success + agent.early + agent.middle + agent.late) / 4
`;

/** The texts of some files in one folder, by file name. */
export type Files = Readonly<Record<string, string>>;

const fileOf = ({ prefix }: Namespace): string => (prefix ? `${prefix}module.reward` : BASE_FILE);

/**
 * Collects the recipe and the user's modules, and rewrites each `use` so that they can all be in
 * one folder.
 */
export function gatherFiles({ program }: Specification): Files {
  const modules = new Set([program.namespace]);
  const files: Record<string, string> = {};
  for (const module of modules) {
    let { text } = module.tree.source;
    for (const declaration of module.tree.declarations.toReversed()) {
      if (declaration.kind !== "use" || !declaration.isFile) continue;
      const [used, { start, end }] = [
        module.uses.get(declaration.name.value)!,
        declaration.target.span,
      ];
      modules.add(used);
      text = `${text.slice(0, start)}"./${fileOf(used)}"${text.slice(end)}`;
    }
    files[fileOf(module)] = text;
  }
  return files;
}

/** A candidate drops these declarations, because they refer to the base's own terms. */
const DROPPED: readonly Declaration["kind"][] = ["reward", "test", "allow"];

function keptDeclarations(declarations: readonly Declaration[]): Declaration[] {
  return declarations.filter((declaration) => {
    if (DROPPED.includes(declaration.kind)) return false;
    const [terms] = namesIn(declaration).find(([root]) => root!.value === "terms") ?? [];
    if (!terms) return true;
    if (declaration.kind === "metric") return false;
    refuse("search", "a search replaces the recipe's terms, so nothing else can read them", {
      span: terms.span,
      hint: "read `total`, or name the value with `let`",
    });
  });
}

type Line = Pick<Declaration, "kind"> & { readonly text: string };

const lineOf = ({ kind, span }: Declaration): Line => ({ kind, text: textOf(span) });

function joinLines(lines: readonly Line[]): string {
  return lines
    .map(({ kind, text }, at) => (kind === lines[at - 1]?.kind ? text : `\n${text}`))
    .join("\n");
}

export class BaseRecipe {
  /** The signals that a formula may read, with the goal first. */
  readonly signals: readonly Signal[];
  /** The names that the base declares, which shadow built-ins. */
  readonly names: ReadonlySet<string>;
  readonly source: Source;
  private readonly hasOwnTerms: boolean;
  private readonly lines: readonly Line[];

  constructor(specification: Specification) {
    const { declarations, source } = specification.program.namespace.tree;
    const kept = keptDeclarations(declarations);
    this.signals = signalsOf(specification);
    this.names = new Set(
      kept.flatMap((declaration) =>
        "name" in declaration && declaration.kind !== "metric" ? declaration.name!.value : [],
      ),
    );
    this.source = source;
    this.hasOwnTerms = specification.terms.size > 0 && source.text !== DERL_BASE;
    this.lines = kept.map(lineOf);
  }

  /** Lowers a recipe as if it were in the base's place, so that it finds the same modules. */
  load(text: string): Specification {
    return loadSpecification({ path: this.source.path, text });
  }

  /** Refuses a base in which no formula compiles, or whose advantage would ignore the formula. */
  expectSearchable(): void {
    // Equal nodes are hash-consed, so an arbitrary factor keeps the probe distinct from every node
    // of the base.
    const probe = `reward probe_of_a_search = ${this.meanFormula} * 0.8125731`;
    const { terms, advantage } = this.load(`${this.source.text}\n${probe}`).program.outputs;
    if (reachable([advantage.node]).includes(terms.get("probe_of_a_search")!.node)) return;
    refuse(
      "search",
      "the advantage does not read `total`, so no candidate would change the training",
      {
        span: advantage.span,
      },
    );
  }

  get meanFormula(): string {
    const [goal, ...others] = this.signals;
    const rest = others.map(({ text, isBad }) => ` ${isBad ? "-" : "+"} ${text}`).join("");
    return `(${goal!.text}${rest}) / ${this.signals.length}`;
  }

  /** The recipes with which the winner is compared. */
  async baselines(): Promise<{ outcome: string; mean: string; given?: string }> {
    return {
      outcome: await this.recipeOf(this.signals[0]!.text),
      mean: await this.recipeOf(this.meanFormula),
      ...(this.hasOwnTerms && { given: this.source.text }),
    };
  }

  /** The candidate for a formula: formatted, and without the declarations that it leaves unused. */
  recipeOf(formula: string): Promise<string> {
    return format(
      this.withoutUnused([...this.lines, { kind: "reward", text: `reward found = ${formula}` }]),
    );
  }

  private withoutUnused(lines: readonly Line[]): string {
    const text = joinLines(lines);
    let specification: Specification;
    try {
      specification = this.load(text);
    } catch (thrown) {
      if (thrown instanceof RewardError) return text; // The gate reports the error.
      throw thrown;
    }
    const starts = unused.find(specification).map(({ span }) => span.start);
    if (starts.length === 0) return text;
    const { declarations } = specification.program.namespace.tree;
    return this.withoutUnused(
      declarations.filter(({ span }) => !starts.includes(span.start)).map(lineOf),
    );
  }
}
