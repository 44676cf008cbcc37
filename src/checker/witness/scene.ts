/** A world with numbers in it: every crowd spelled out, and a cell for every column. */

import { reachable } from "../../compiler/dag.js";
import type { Node } from "../../compiler/graph.js";
import { isFiner } from "../../compiler/levels.js";
import { isNumeric, traitsOf, type Cell } from "../../compiler/types/type.js";
import { LEVELS, type Level } from "../../parser/syntax.js";
import type { Model } from "../model/model.js";
import { isField, isFromText, isWhole } from "../model/signals.js";
import { reachOf, type Reach, type Unit, type World } from "../model/world.js";
import type { Budget } from "../solver/budget.js";
import { valueOf, type Term } from "../terms/term.js";
import { composeTexts } from "../texts/compose.js";
import type { Assignment, Plain } from "./assignment.js";

/** The most elements in one scene. */
export const MAX_ELEMENTS = 25_000;
/** What composing one element's texts costs for each wish, in operations, and at most more. */
const [COMPOSING, LONG_TEXT] = [2_000, 50_000];

export interface Element {
  readonly unit: Unit;
  readonly parent: Element | undefined;
  readonly parts: Element[];
  readonly cells: Map<Node, Cell>;
}

export interface Scene {
  readonly world: World;
  /** Those of each level, in order. */
  readonly elements: Readonly<Record<Level, readonly Element[]>>;
}

export class Stage {
  /** The nodes whose cells a witness has to hold. */
  readonly sources: readonly Node[];
  /** What has to be computed from them, operands first. */
  readonly computed: readonly Node[];
  readonly reach: Reach;
  readonly budget: Budget;
  private readonly listsTokens: boolean;
  private readonly wished: readonly Node[];
  private readonly composed = new Map<string, ReadonlyMap<Node, Cell>>();

  constructor(readonly model: Model) {
    this.budget = model.premises.budget;
    const isSource = (node: Node): boolean =>
      isField(node) || (node.op === "primitive" && model.isSignal(node));
    const nodes = reachable(model.roots, isSource);
    this.sources = nodes.filter(isSource);
    this.computed = nodes.filter((node) => !isSource(node));
    this.reach = reachOf(nodes);
    this.listsTokens = nodes.some(({ level }) => level === "token");
    this.wished = nodes.some(isFromText) ? model.signalsIn(model.roots).filter(isFromText) : [];
  }

  get hasTexts(): boolean {
    return this.wished.length > 0;
  }

  /** Nothing where it would be too large. */
  build(world: World, assignment: Assignment, plain: Plain): Scene | undefined {
    const elements: Record<Level, Element[]> = {
      batch: [],
      group: [],
      episode: [],
      step: [],
      token: [],
    };
    // Each unit counts its own turns, so that twins get the same values.
    const turns = new Map<Unit, number>();
    let room = MAX_ELEMENTS;

    const add = (unit: Unit, parent: Element | undefined): Element | undefined => {
      const turn = turns.get(unit) ?? 0;
      turns.set(unit, turn + 1);
      const read = (term: Term): number =>
        valueOf(term, (unknown) => {
          const values = assignment.get(unknown);
          return values ? values[turn % values.length]! : plain(unknown);
        });
      const element: Element = { unit, parent, parts: [], cells: new Map() };
      elements[unit.level].push(element);
      this.fill(element, read, assignment);

      for (const part of unit.parts.filter(({ level }) => this.lists(level))) {
        const count = part.crowd ? read(part.crowd.count) : 1;
        if ((room -= count) < 0) return undefined;
        for (let made = 0; made < count; made++) {
          const child = add(part, element);
          if (!child) return undefined;
          element.parts.push(child);
        }
      }
      return element;
    };
    const isBuilt = add(world.batch, undefined);
    this.budget.spend(MAX_ELEMENTS - Math.max(room, 0));
    return isBuilt && this.isPossible(elements) ? { world, elements } : undefined;
  }

  lists(level: Level): boolean {
    return level === "token" ? this.listsTokens : level !== "step" || this.reach.steps;
  }

  /** The reader of rollouts takes no count that a double cannot hold exactly. */
  private isPossible(elements: Scene["elements"]): boolean {
    return this.sources.every((source) =>
      elements[source.level].every(({ cells }) => {
        const value = cells.get(source) as number;
        if (source.op === "primitive") return this.model.primitives.reaches(source, value);
        return !(isWhole(source) && value > Number.MAX_SAFE_INTEGER);
      }),
    );
  }

  private fill(element: Element, read: (term: Term) => number, assignment: Assignment): void {
    const { model } = this;
    const { unit, cells } = element;
    for (const source of this.sources) {
      if (source.level !== unit.level || !isNumeric(source)) continue;
      const { real, bad } = model.alike.value(source, unit);
      // A bound that is exact over the reals may lie just outside the reader's, which is rounded.
      const { low, high } = model.intervalOf(source);
      const value = Math.min(Math.max(read(real), low), high) + 0;
      cells.set(source, read(bad) ? NaN : value);
    }

    const wishes = new Map<Node, number>();
    for (const signal of this.wished.filter(({ level }) => level === unit.level)) {
      const { real, missing } = model.signal(signal, unit);
      const value = read(missing) ? NaN : read(real);
      if (assignment.has(real) || real.op === "constant" || Number.isNaN(value)) {
        wishes.set(signal, value);
      }
    }
    if (wishes.size > 0) this.write(element, wishes);
  }

  /** A text of a coarser level is written by the first element that has a wish for it. */
  private write(element: Element, wishes: ReadonlyMap<Node, number>): void {
    const fixed = new Map<Node, Cell>();
    for (let around: Element | undefined = element; around; around = around.parent) {
      for (const [node, cell] of around.cells) {
        if (!isFiner(node.level, around.unit.level)) fixed.set(node, cell);
      }
    }
    for (const node of reachable(wishes.keys(), isField)) {
      if (node.op === "param") fixed.set(node, this.model.params.get(node.name)!);
    }
    const key = JSON.stringify([...wishes, ...fixed].map(([{ id }, cell]) => [id, cell]));
    if (!this.composed.has(key)) {
      // A wish for a large count makes for long texts.
      for (const wish of wishes.values()) {
        this.budget.spend(COMPOSING + Math.min(Math.abs(wish) || 0, LONG_TEXT));
      }
      this.composed.set(key, composeTexts(wishes, fixed));
    }
    for (const [node, cell] of this.composed.get(key)!) {
      let owner = element;
      while (isFiner(owner.unit.level, node.level)) owner = owner.parent!;
      owner.cells.set(node, cell);
    }
  }
}

/** An element has the texts that were written for one around it, unless it has its own. */
export function cellOf(element: Element | undefined, source: Node): Cell {
  if (!element) return traitsOf(source.type).empty;
  return element.cells.has(source) ? element.cells.get(source)! : cellOf(element.parent, source);
}

export function sizeOf({ elements }: Scene): number {
  return LEVELS.reduce((sum, level) => sum + elements[level].length, 0);
}
