/** What a recipe does to real rollouts. Only numbers are kept of them; the few texts to show are read again. */

import { loadSpecification } from "../api/program.js";
import { requirementCheck } from "../api/requirements.js";
import { refuse } from "../base/diagnostic.js";
import type { Source } from "../base/source.js";
import { quote } from "../base/wording.js";
import type { Specification } from "../compiler/lower/specification.js";
import { canonicalName, type Program } from "../compiler/program.js";
import { fieldsOf } from "../compiler/sources.js";
import { listFiles } from "../rollouts/listing.js";
import { UnknownPath } from "../rollouts/mapping/path.js";
import { fieldsOfProgram } from "../rollouts/mapping/request.js";
import { meanOf } from "../runtime/columns/columns.js";
import { MissingInput } from "../runtime/episodes/missing.js";
import { compare, type Other } from "./comparison.js";
import { distributionsOf, trainingOf } from "./distributions.js";
import { factsOf, type Facts } from "./facts.js";
import { RULES } from "./findings/index.js";
import { Observer } from "./observer.js";
import { Passes, type Pass, type PassOptions } from "./passes.js";
import type { Audit } from "./report.js";
import { otherOf, rivalNamed, unknownRival, type Rival } from "./rival.js";
import { gallery, groupToShow } from "./showing.js";
import { withSpooled } from "./spool.js";
import { countOf, varies } from "./statistics.js";
import { watched } from "./watched.js";

export interface AuditOptions extends PassOptions {
  /** A recipe, or columns of the rollouts with `+` between them. */
  readonly against?: string;
  /** The one to show. */
  readonly group?: string;
  /** It gets each note, even if the audit fails. */
  readonly onNote: (note: string) => void;
}

const UNCHECKED = "so failures are not told from successes";

export async function audit(
  source: Source,
  paths: readonly string[],
  options: AuditOptions,
): Promise<Audit> {
  const specification = loadSpecification(source);
  await requirementCheck(specification)(paramsIn(specification.program, options.params) ?? {});
  const rival = options.against === undefined ? undefined : rivalNamed(options.against);
  const programs = [...(rival ? [rival.program] : []), watched(specification, false)];
  const map = { ...options.map, ...rival?.map };

  return withSpooled(listFiles(paths), async (listing) => {
    const passes = new Passes(listing, { ...options, map }, programs.flatMap(fieldsOfProgram));
    try {
      return await conduct(specification, rival, passes, options);
    } catch (thrown) {
      throw rival && thrown instanceof UnknownPath ? unknownRival(rival, thrown) : thrown;
    } finally {
      passes.notes.forEach((note) => options.onNote(note));
    }
  });
}

async function conduct(
  specification: Specification,
  rival: Rival | undefined,
  passes: Passes,
  options: AuditOptions,
): Promise<Audit> {
  const { program, pass, facts } = await gather(specification, passes, options.params);
  let other: Other | undefined;
  if (rival) {
    const { scores } = await passes.score(rival.program, paramsIn(rival.program, options.params));
    other = otherOf(rival, scores, program, pass.scores, facts);
  }

  const findings = Object.entries(RULES).flatMap(([rule, find]) =>
    find(facts).map((found) => ({ rule, ...found })),
  );
  const comparison = other && compare(facts, other);
  const examples = [...(comparison ? [comparison] : []), ...findings].flatMap(({ cases }) =>
    cases.flat(),
  );
  const group = groupToShow(facts, options.group, examples[0]);
  const { shown, view } = await gallery(
    passes,
    facts,
    { locate: pass.locate, other },
    group,
    examples,
  );
  const illustrated = <Found extends { cases: readonly (readonly number[])[] }>({
    cases,
    ...rest
  }: Found): Omit<Found, "cases"> & Pick<Audit["findings"][number], "examples"> => ({
    ...rest,
    examples: cases.map((episodes) => episodes.map(shown)),
  });

  const { count, groups, goal, hasSignal } = facts;
  const isMixed = (at: number): boolean => varies(groups.range(at, goal!));
  return {
    recipe: program.source.path,
    episodes: count,
    groups: groups.count,
    groups_with_signal: countOf(groups.count, (at) => hasSignal[at] === 1),
    goal: goal
      ? {
          name: specification.goal!.title,
          mean: meanOf(goal),
          mixed_groups: countOf(groups.count, isMixed),
        }
      : null,
    findings: findings.map(illustrated),
    against: comparison ? illustrated(comparison) : null,
    ...distributionsOf(facts),
    training: trainingOf(facts),
    group: view,
    notes: [...passes.notes],
  };
}

/** Rollouts that lack only what the goal reads are audited without it. */
async function gather(
  specification: Specification,
  passes: Passes,
  params: AuditOptions["params"],
  withGoal = true,
): Promise<{ program: Program; pass: Pass; facts: Facts }> {
  const program = watched(specification, withGoal);
  const observer = new Observer(program);
  let pass: Pass;
  try {
    pass = await passes.score(program, params, (episode) => observer.add(episode));
  } catch (thrown) {
    const { read } = fieldsOf(watched(specification, false));
    if (!(thrown instanceof MissingInput) || read.has(thrown.input) || !withGoal) throw thrown;
    passes.notes.add(
      `the goal needs ${quote(thrown.input)}, which some episodes lack, ${UNCHECKED}; --map can supply it`,
    );
    return gather(specification, passes, params, false);
  }
  const { scores, grouping } = pass;
  if (scores.total.length === 0) refuse("rollouts", "the input has no episodes");
  if (!specification.goal) passes.notes.add(`the recipe has no \`goal\`, ${UNCHECKED}`);
  for (const warning of scores.warnings) passes.notes.add(warning);
  return { program, pass, facts: factsOf(program, scores, grouping, observer.finish()) };
}

/** `--set` holds for the other recipe too, as far as that has those params. */
function paramsIn(program: Program, params: AuditOptions["params"] = {}): AuditOptions["params"] {
  const has = (name: string): boolean => program.params.has(canonicalName(program, name) ?? "");
  return Object.fromEntries(Object.entries(params).filter(([name]) => has(name)));
}
