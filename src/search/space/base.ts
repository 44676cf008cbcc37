/**
 * The base recipe, from which a search starts. A candidate is the base with other lines in place of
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
import { fieldsOf } from "../../compiler/sources.js";
import type { Declaration } from "../../parser/syntax.js";
import { namesIn } from "./names.js";
import { perEpisode, signalsOf, type Signal } from "./signals.js";
import type { Printed } from "./space.js";

export const BASE_FILE = "base.reward";

/** The goal and the four primitives of DERL's paper. */
const DERL_PRIMITIVES = `
goal = agent.success

reward mean = (agent.success + agent.early + agent.middle + agent.late) / 4
`;

/** For each space, the base of a search that is given none. */
export const DEFAULT_BASES = {
  recipe: `use agent\nuse self_eval\nuse uncertainty\n${DERL_PRIMITIVES}`,
  formula: `use agent\n${DERL_PRIMITIVES}`,
};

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

/** The text of one declaration. */
export type Line = Pick<Declaration, "kind"> & { readonly text: string };

const lineOf = ({ kind, span }: Declaration): Line => ({ kind, text: textOf(span) });

function joinLines(lines: readonly Line[]): string {
  return lines
    .map(({ kind, text }, at) => (kind === lines[at - 1]?.kind ? text : `\n${text}`))
    .join("\n");
}

/** The kinds of line that say how the terms are used, and so stand after them. */
const AFTER_TERMS: readonly Line["kind"][] = [
  "advantage",
  "verdictAdvantage",
  "keep",
  "forecast",
  "metric",
];

/** The fixed recipes with which the candidates compete. */
export type Baselines = Readonly<{ outcome: Printed; mean?: Printed; given?: Printed }>;

export class BaseRecipe {
  /** The recipe's own signals, with the goal first. */
  readonly signals: readonly Signal[];
  /** The inputs that the user has asked for. The search can do without any other. */
  readonly requiredInputs: ReadonlySet<string>;
  /** The names that the base declares, which shadow built-ins. */
  readonly names: ReadonlySet<string>;
  readonly source: Source;
  private readonly hasOwnTerms: boolean;
  private readonly lines: readonly Line[];

  /**
   * `supplied` lists the inputs that are there, if that is known. A signal that needs another is
   * left out, unless the user named it.
   */
  constructor(
    readonly specification: Specification,
    supplied?: readonly string[],
  ) {
    const { declarations, source } = specification.program.namespace.tree;
    const kept = keptDeclarations(declarations);
    const isDefault = Object.values(DEFAULT_BASES).includes(source.text);
    const { signals, areBorrowed } = signalsOf(specification);
    const [goal, ...others] = signals as [Signal, ...Signal[]];
    const areOptional = isDefault || areBorrowed;
    const isSupplied = ({ inputs }: Signal): boolean =>
      inputs.every((name) => supplied?.includes(name) ?? true);
    this.signals = [goal, ...(areOptional ? others.filter(isSupplied) : others)];
    this.requiredInputs = new Set([
      ...(areOptional ? [goal] : signals).flatMap(({ inputs }) => inputs),
      ...(isDefault ? [] : fieldsOf(specification.program).read),
    ]);
    this.names = new Set(
      kept.flatMap((declaration) =>
        "name" in declaration && declaration.kind !== "metric" ? declaration.name!.value : [],
      ),
    );
    this.source = source;
    this.hasOwnTerms = specification.terms.size > 0 && !isDefault;
    this.lines = kept.map(lineOf);
  }

  declares(kind: Line["kind"]): boolean {
    return this.lines.some((line) => line.kind === kind);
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
    const rest = others.map(
      (signal) => ` ${signal.direction === "bad" ? "-" : "+"} ${perEpisode(signal)}`,
    );
    return `(${goal!.name}${rest.join("")}) / ${this.signals.length}`;
  }

  async baselines(): Promise<Baselines> {
    const baselineOf = async (formula: string): Promise<Printed> => ({
      formula,
      source: await this.withFormula(formula),
    });
    const terms = this.specification.program.namespace.tree.declarations.flatMap((declaration) =>
      declaration.kind === "reward" ? textOf(declaration.value.span).replace(/\s+/g, " ") : [],
    );
    return {
      outcome: await baselineOf(this.signals[0]!.name),
      ...(this.signals.length > 1 && { mean: await baselineOf(this.meanFormula) }),
      ...(this.hasOwnTerms && { given: { formula: terms.join(" + "), source: this.source.text } }),
    };
  }

  /** The formatted candidate whose only term is a formula. */
  withFormula(formula: string): Promise<string> {
    const term: Line = { kind: "reward", text: `reward found = ${formula}` };
    return format(this.withoutUnused([...this.lines, term]));
  }

  /** The candidate with some more lines, each where a person would put it. It is not formatted. */
  withLines(added: readonly Line[]): string {
    const isAssumption = ({ kind }: Line): boolean => kind === "assume";
    const isLast = ({ kind }: Line): boolean => AFTER_TERMS.includes(kind);
    const head = this.lines.filter((line) => !isLast(line));
    const afterGoal = head.findLastIndex(({ kind }) => kind === "goal" || kind === "assume") + 1;
    return this.withoutUnused([
      ...head.toSpliced(afterGoal, 0, ...added.filter(isAssumption)),
      ...added.filter((line) => !isAssumption(line)),
      ...this.lines.filter(isLast),
    ]);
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
