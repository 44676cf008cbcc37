/** A recipe as a function of its signals: which they are, what each can be, and what is assumed. */

import { reachable } from "../../compiler/dag.js";
import { isNumeric, type Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import type { Specification } from "../../compiler/lower/specification.js";
import { listOutputs, type Declared } from "../../compiler/program.js";
import { rangeOf, within } from "../../compiler/ranges.js";
import type { Interval, Level } from "../../parser/syntax.js";
import type { ParamValues } from "../../runtime/params.js";
import { add, fromInterval, intersect, TRUE, UNIT, type Range } from "../numbers/range.js";
import { Box } from "../solver/box.js";
import type { Budget } from "../solver/budget.js";
import { extent } from "../solver/extremes.js";
import { solve } from "../solver/solve.js";
import type { Term } from "../terms/term.js";
import { Terms } from "../terms/terms.js";
import { averagedField, isField, isFromText, isWhole, readBy } from "./signals.js";
import { Translator, type Basis } from "./translator.js";
import {
  membersOf,
  reachOf,
  unitAt,
  Worlds,
  type Player,
  type Reach,
  type Unit,
  type World,
} from "./world.js";

const EFFORT = 8_000;

/** What the assumptions say of single signals and sizes. */
interface Limits {
  readonly signals: ReadonlyMap<Node, Range>;
  readonly sizes: ReadonlyMap<Level, Range>;
}

export interface Premises {
  readonly specification: Specification;
  readonly params: ParamValues;
  readonly budget: Budget;
  /** Whether a goal that is a primitive is a signal even where it may not be finite. */
  readonly holdsGoal: boolean;
}

/** The assumptions narrow ranges once, so that every term is built on the narrow ones. */
export function modelOf(premises: Premises): Model {
  const model = new Model(premises, { signals: new Map(), sizes: new Map() });
  return premises.specification.program.assumptions.length > 0
    ? new Model(premises, model.limits())
    : model;
}

export class Model implements Basis {
  readonly terms = new Terms();
  readonly params: ParamValues;
  /** Those that can go wrong. The default advantage is finite wherever `total` is. */
  readonly outputs: readonly Declared[];
  /** All that a witness has to have the inputs for. */
  readonly roots: readonly Node[];
  readonly reach: Reach;
  /** Has one episode, of which nothing is set. */
  readonly anyWorld: World;
  /** Its terms cover every batch, and some that cannot be. */
  readonly general: Translator;
  /** Its terms are those of batches whose crowds are alike, or close to them. */
  readonly alike: Translator;
  /** Whether holding the goal keeps a possible NaN or infinity out of sight. */
  hidesFault = false;

  private readonly worlds: Worlds;
  private readonly intervals = new Map<Node, Interval>();
  private readonly signedZeros = new Set<Node>();
  private readonly definitions = new Map<Node, Range | undefined>();

  constructor(
    readonly premises: Premises,
    private readonly narrowed: Limits,
  ) {
    const { specification, params, budget } = premises;
    const { program, requirements, goal, hasOwnAdvantage } = specification;
    const { advantage, keep } = program.outputs;
    this.params = params;
    this.outputs = listOutputs(program.outputs).filter(
      (output) => hasOwnAdvantage || output !== advantage,
    );
    const dropsByGoal = goal && readBy([keep.node]).includes(goal.node);
    const needed = [
      ...this.outputs,
      ...program.assumptions,
      ...requirements,
      goal,
      dropsByGoal && advantage,
    ];
    this.roots = needed.flatMap((declared) => (declared ? declared.node : []));

    const { terms } = this;
    this.worlds = new Worlds(terms, narrowed.sizes);
    this.general = new Translator({ terms, budget, alike: false }, this);
    this.reach = reachOf(reachable(this.roots, (node) => this.isSignal(node)));
    const hasCrowds = this.reach.steps || this.reach.peers;
    this.alike = hasCrowds ? new Translator({ terms, budget, alike: true }, this) : this.general;
    this.anyWorld = this.world({ role: "first" });
  }

  world(...players: Player[]): World {
    return this.worlds.of(this.reach, players);
  }

  isSignal(node: Node): boolean {
    if (node.op === "primitive") return this.definitionOf(node) !== undefined;
    if (node.op === "tokens") return node.level === "episode";
    return isNumeric(node) && (isField(node) || (isFromText(node) && !node.fixed));
  }

  hasSignedZero(signal: Node): boolean {
    return this.signedZeros.has(signal);
  }

  signalsIn(roots: readonly Node[]): Node[] {
    const isSignal = (node: Node): boolean => this.isSignal(node);
    return reachable(roots, isSignal).filter(isSignal);
  }

  /** What the reader of rollouts lets a signal be. */
  intervalOf(signal: Node): Interval {
    const { inputs } = this.premises.specification.program;
    return rangeOf(signal, { inputs, params: this.params }, this.intervals);
  }

  /** What a signal can be, before the assumptions about it. */
  declaredRange(signal: Node): Range {
    const plain = fromInterval(this.intervalOf(signal));
    return (signal.op === "primitive" && intersect(plain, this.definitionOf(signal)!)) || plain;
  }

  rangeOf(signal: Node): Range {
    const declared = this.declaredRange(signal);
    return intersect(declared, this.narrowed.signals.get(signal) ?? declared) ?? declared;
  }

  signal(node: Node, unit: Unit): { real: Term; missing: Term } {
    const { terms } = this;
    const { role, scope, settings, varied } = unit;
    const setting = settings.get(node);
    if (setting && setting !== "raised") {
      return { real: terms.constant(setting), missing: terms.zero };
    }

    // A text that is chosen by what varies is another text on each side.
    const follows =
      varied.length > 0 &&
      isFromText(node) &&
      readBy([node]).some((read) => read !== node && varied.includes(read));
    const name = `${node.id} of ${follows ? unit.id : role}`;
    const unknown = (prefix: string): Term =>
      terms.unknown(prefix + name, () => ({
        range: this.rangeOf(node),
        whole: isWhole(node),
        scope,
      }));
    return {
      real: setting ? terms.max(unknown("signal "), unknown("raised ")) : unknown("signal "),
      missing: node.optional
        ? terms.unknown(`missing ${name}`, () => ({ range: UNIT, whole: true, scope }))
        : terms.zero,
    };
  }

  localAssumptions(level: Level): Node[] {
    const looksAround = (node: Node): boolean =>
      node.op === "reduce"
        ? isFiner(level, node.level)
        : ["partition", "previous", "next", "running_sum", "discounted"].includes(node.op);
    return this.assumptions.filter(
      (node) => node.level === level && !readBy([node]).some(looksAround),
    );
  }

  /** That the assumptions hold at these units, and at those around them. */
  assumedAt(view: Translator, units: readonly Unit[]): Term {
    const { terms } = this;
    const conditions = this.assumptions.flatMap((node) => {
      const sites = new Set(
        units.flatMap((unit) => (isFiner(node.level, unit.level) ? [] : unitAt(unit, node.level))),
      );
      return [...sites].map((site) =>
        terms.or(terms.not(view.exists(site)), view.real(node, site)),
      );
    });
    return terms.and(...conditions);
  }

  /** Those of one assumption's level and coarser hold wherever the signal has a value at all. */
  limits(): Limits {
    const { general, anyWorld, premises } = this;
    const [episode] = anyWorld.players as [Unit];
    const [signals, sizes] = [new Map<Node, Range>(), new Map<Level, Range>()];
    for (const unit of [episode, ...membersOf(episode, "step"), ...membersOf(episode, "token")]) {
      const own = this.signalsIn(this.assumptions).filter(
        ({ level, optional }) =>
          !optional && (unit === episode ? !isFiner(level, "episode") : level === unit.level),
      );
      const crowds = [...unit.parts, ...(unit === episode ? episode.parent!.parts.slice(1) : [])];
      const watched = [
        ...own.map((signal) => general.real(signal, unit)),
        ...crowds.map(({ crowd }) => crowd!.count),
      ];
      const given = this.terms.and(general.exists(unit), this.assumedAt(general, [unit]));
      const box = Box.where(given, watched, premises.budget);
      if (!box) break;
      for (const signal of own) signals.set(signal, box.rangeOf(general.real(signal, unit)));
      for (const { level, crowd } of crowds) {
        const count = box.rangeOf(crowd!.count);
        sizes.set(level, level === "episode" ? add(count, TRUE) : count);
      }
    }
    return { signals, sizes };
  }

  private get assumptions(): Node[] {
    return this.premises.specification.program.assumptions.map(({ node }) => node);
  }

  /** The bounds of a primitive's definition, or nothing where the checker has to look inside it. */
  private definitionOf(primitive: Node): Range | undefined {
    if (!this.definitions.has(primitive)) this.definitions.set(primitive, this.bound(primitive));
    return this.definitions.get(primitive);
  }

  private bound(primitive: Node): Range | undefined {
    const { terms, general } = this;
    const { specification, budget, holdsGoal } = this.premises;
    const goal = specification.goal?.node;
    const [definition] = primitive.operands as [Node];
    if (!isNumeric(primitive) || (goal && readBy([definition]).includes(goal))) return undefined;
    if (primitive.type === "bool") return UNIT;

    const field = averagedField(definition);
    if (field && !this.narrowed.signals.has(field) && within(0, this.intervalOf(field))) {
      return fromInterval(this.intervalOf(field));
    }

    const { players } = this.worlds.of(reachOf(readBy([primitive, ...this.assumptions])), [
      { role: "first" },
    ]);
    const [unit] = membersOf(players[0]!, primitive.level) as [Unit];
    const { real, bad, signedZero } = general.value(definition, unit);
    if (signedZero) this.signedZeros.add(primitive);
    const exists = general.exists(unit);
    const isFinite = solve(terms.and(exists, bad), budget.share(EFFORT)) === "never";
    if (!isFinite && !(holdsGoal && primitive === goal)) return undefined;
    this.hidesFault ||= !isFinite;
    return (
      extent(terms, real, terms.and(exists, terms.not(bad)), budget.share(EFFORT)) ?? real.range
    );
  }
}
