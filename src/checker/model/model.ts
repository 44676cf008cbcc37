/** A recipe as a function of its signals: which they are, what each can be, and what is assumed. */

import type { Interval } from "../../base/interval.js";
import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import type { Specification } from "../../compiler/lower/specification.js";
import { listOutputs, type Declared } from "../../compiler/program.js";
import { rangeOf } from "../../compiler/ranges.js";
import { isNumeric } from "../../compiler/types/type.js";
import type { Level } from "../../parser/syntax.js";
import type { ParamValues } from "../../runtime/scoring/params.js";
import { add, fromInterval, intersect, TRUE, UNIT, type Range } from "../numbers/range.js";
import { Box } from "../solver/box.js";
import type { Budget } from "../solver/budget.js";
import { enclose } from "../solver/extremes.js";
import type { Term } from "../terms/term.js";
import { Terms } from "../terms/terms.js";
import { Primitives } from "./primitives.js";
import { isField, isFromText, isWhole, readBy } from "./signals.js";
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

/** What the assumptions say of single signals and sizes. */
interface Limits {
  readonly signals: ReadonlyMap<Node, Range>;
  readonly sizes: ReadonlyMap<Level, Range>;
}

/** A condition that holds wherever there is an element of the level `over`. */
interface Assumption {
  readonly node: Node;
  readonly over: Level;
}

export interface Premises {
  readonly specification: Specification;
  readonly params: ParamValues;
  readonly budget: Budget;
  /** Which of the primitives that may not be finite are signals all the same. */
  readonly holds: "none" | "goal" | "all";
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
  readonly assumptions: readonly Assumption[];
  readonly primitives: Primitives;

  private readonly worlds: Worlds;
  private readonly intervals = new Map<Node, Interval>();

  constructor(
    readonly premises: Premises,
    private readonly narrowed: Limits,
  ) {
    const { specification, params, budget } = premises;
    const { program, requirements, goal, hasOwnAdvantage } = specification;
    const { advantage, keep } = program.outputs;
    this.params = params;
    this.assumptions = program.assumptions.flatMap(({ node }) => conjunctsOf(node, node.level));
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
    this.primitives = new Primitives(this, this.worlds, new Set(narrowed.signals.keys()));
    this.reach = reachOf(reachable(this.roots, (node) => this.isSignal(node)));
    const hasCrowds = this.reach.steps || this.reach.peers;
    this.alike = hasCrowds ? new Translator({ terms, budget, alike: true }, this) : this.general;
    this.anyWorld = this.world({ role: "first" });
  }

  world(...players: Player[]): World {
    return this.worlds.of(this.reach, players);
  }

  isSignal(node: Node): boolean {
    if (node.op === "primitive") return this.primitives.boundsOf(node) !== undefined;
    if (node.op === "tokens") return node.level === "episode";
    return isNumeric(node) && (isField(node) || (isFromText(node) && !node.fixed));
  }

  /** A count over a list is at most the list's size, where the recipe reads that too. */
  ceilingOf(signal: Node): Node | undefined {
    if (signal.op !== "overList" || signal.reducer !== "count") return undefined;
    const [list] = signal.operands;
    return readBy(this.roots).find(
      (node) => node.op === "call" && node.name === "size" && node.operands[0] === list,
    );
  }

  hasSignedZero(signal: Node): boolean {
    return this.primitives.hasSignedZero(signal);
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
    return (
      (signal.op === "primitive" && intersect(plain, this.primitives.boundsOf(signal)!)) || plain
    );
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
    return this.assumptions.flatMap(({ node, over }) =>
      over === level && node.level === level && !readBy([node]).some(looksAround) ? node : [],
    );
  }

  /** That the assumptions hold at these units, and at those around them. */
  assumedAt(view: Translator, units: readonly Unit[]): Term {
    const { terms } = this;
    const conditions = this.assumptions.flatMap(({ node, over }) => {
      const sites = new Set(
        units.flatMap((unit) => (isFiner(node.level, unit.level) ? [] : unitAt(unit, node.level))),
      );
      return [...sites].map((site) => {
        const applies = over === node.level ? terms.one : terms.isPositive(view.size(over, site));
        return terms.or(terms.not(terms.and(view.exists(site), applies)), view.real(node, site));
      });
    });
    return terms.and(...conditions);
  }

  /** Those of one assumption's level and coarser hold wherever the signal has a value at all. */
  limits(): Limits {
    const { general, anyWorld, premises } = this;
    const [episode] = anyWorld.players as [Unit];
    const [signals, sizes] = [new Map<Node, Range>(), new Map<Level, Range>()];
    for (const unit of [episode, ...membersOf(episode, "step"), ...membersOf(episode, "token")]) {
      const own = this.signalsIn(this.assumptions.map(({ node }) => node)).filter(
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
        const count = enclose(crowd!.count, given, premises.budget) ?? box.rangeOf(crowd!.count);
        sizes.set(level, level === "episode" ? add(count, TRUE) : count);
      }
    }
    return { signals, sizes };
  }
}

/** `episode.steps <= 5 and step.tokens <= 9` says something of the episode too. */
function conjunctsOf(node: Node, over: Level): Assumption[] {
  const splits = node.op === "repeat" || (node.op === "arithmetic" && node.name === "and");
  return splits ? node.operands.flatMap((part) => conjunctsOf(part, over)) : [{ node, over }];
}
