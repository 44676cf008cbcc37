/** Carries a wanted value from a node down to the leaves that it reads. */

import { ARITHMETIC } from "../../builtins/numbers.js";
import { HOST_FUNCTIONS } from "../../builtins/registry.js";
import { HIGHEST_COUNT } from "../../builtins/witness/edits.js";
import type { Node, NodeOf } from "../../compiler/graph.js";
import { BOOL, isNumeric, NUMBER, type Cell, type HostValue } from "../../compiler/types/type.js";
import { REDUCTION_KINDS } from "../model/reductions.js";
import { blankOf, DEEPEST, isSame, passesThrough, type Draft } from "./draft.js";

/** Gives the drafts that may follow from a draft. */
type Step = (draft: Draft) => Iterable<Draft>;
type Ask = (node: Node, wanted: Cell) => Step;

/** Of the drafts that one step gives, the next goes on from this many. */
const MOST_CONTINUED = 3;
const MOST_ITEMS = 8;

/** Drafts in which `node` may have the wanted value, or be nearer to it. */
export function* revise(draft: Draft, node: Node, asked: Cell, depth = 0): Iterable<Draft> {
  const wanted = typeof asked === "number" ? attainable(node, asked) : asked;
  draft.spend(wanted);
  if (isSame(draft.valueOf(node), wanted)) return yield draft;
  if (node.fixed || draft.desk.fixed.has(node) || depth > DEEPEST) return;

  const ask: Ask = (inner, value) => (from) => revise(from, inner, value, depth + 1);
  const [a, b, c] = node.operands as [Node, Node, Node];
  if (passesThrough(node)) return yield* ask(a, wanted)(draft);

  switch (node.op) {
    case "input":
    case "grade":
      if (isNumeric(node)) return;
      if (wanted !== null || node.optional) yield draft.withLeaf(node, wanted as HostValue);
      return;
    case "item":
      return yield draft.withItem(wanted as string);
    case "present":
      if (isNumeric(a)) return yield* ask(a, wanted ? 1 : NaN)(draft);
      return yield* ask(a, wanted ? blankOf(a) : null)(draft);
    case "default":
      yield* ask(a, wanted)(draft);
      return yield* chain(draft, ask(a, isNumeric(a) ? NaN : null), ask(b, wanted));
    case "select":
      if (Number.isNaN(draft.valueOf(a))) {
        yield* chain(draft, ask(b, wanted), ask(c, wanted));
        yield* ask(b.fixed ? c : b, wanted)(draft);
      }
      yield* chain(draft, ask(a, 1), ask(b, wanted));
      return yield* chain(draft, ask(a, 0), ask(c, wanted));
    case "sameText":
      return yield* compared(draft, a, b, wanted === 1, ask);
    case "arithmetic":
      return yield* calculated(draft, node, wanted as number, ask);
    case "overList":
      return yield* listed(draft, node, wanted, ask);
    case "call":
      if (wanted !== null) yield* called(draft, node, wanted, ask);
      return;
    // No text decides these, or they have passed their operand on above.
    case "constant":
    case "param":
    case "trainStep":
    case "summary":
    case "tokens":
    case "index":
    case "size":
    case "absent":
    case "key":
    case "logits":
    case "primitive":
    case "repeat":
    case "reduce":
    case "partition":
    case "discounted":
    case "running_sum":
    case "previous":
    case "next":
      return;
  }
}

/** The value nearest to the wanted one that is worth asking of a node. */
export function attainable(node: Node, wanted: number): number {
  if (node.op !== "call" || node.type !== NUMBER) return wanted;
  const { range, whole } = HOST_FUNCTIONS[node.name];
  if (node.optional && Number.isNaN(wanted)) return wanted;
  const clipped = Math.min(Math.max(wanted || 0, range.low), range.high);
  return whole ? Math.ceil(Math.min(clipped, HIGHEST_COUNT) - 1e-6) + 0 : clipped;
}

/** One step after another. */
function* chain(draft: Draft, first: Step, second: Step): Iterable<Draft> {
  let continued = 0;
  for (const halfway of first(draft)) {
    yield* second(halfway);
    if (++continued === MOST_CONTINUED) return;
  }
}

/** Makes two texts the same, or different, by a change to either. */
function* compared(draft: Draft, a: Node, b: Node, same: boolean, ask: Ask): Iterable<Draft> {
  for (const [one, other] of [
    [a, b],
    [b, a],
  ] as const) {
    const copy: Step = (from) => ask(one, from.valueOf(other))(from);
    const text = draft.valueOf(one) as string;
    if (same) {
      yield* copy(draft);
      yield* chain(draft, ask(other, "x"), copy);
    } else {
      for (const changed of [`${text}x`, `${text}1`, "y", ""]) yield* ask(one, changed)(draft);
    }
  }
}

/** Follows a built-in's witness hints. */
function* called(draft: Draft, node: NodeOf<"call">, wanted: Cell, ask: Ask): Iterable<Draft> {
  const [a, b] = node.operands as [Node, Node];
  const { witness } = HOST_FUNCTIONS[node.name];

  /** Edits the first of the operands. A text or a list has to come out exactly. */
  const editing = (operands: readonly Node[]): Step =>
    function* (from) {
      const [first, ...others] = operands.map((operand) => from.valueOf(operand));
      for (const edited of witness.edits(wanted, first as Cell, ...others)) {
        from.spend(edited);
        if (isNumeric(node) || isSame(from.call(node, [edited, ...others]), wanted)) {
          yield* ask(operands[0]!, edited)(from);
        }
      }
    };
  const direct = editing(node.operands);
  yield* direct(draft);

  for (const needle of witness.needles?.(draft.valueOf(a)) ?? []) {
    yield* wanted ? chain(draft, ask(b, needle), direct) : ask(b, needle)(draft);
  }
  if (witness.seed) {
    const [seed, swapped] = [witness.seed(wanted), editing([b, a])];
    yield* swapped(draft);
    yield* chain(draft, ask(b, seed), direct);
    yield* chain(draft, ask(a, seed), swapped);
  }
  const operands = node.operands.map((operand) => draft.valueOf(operand));
  for (const edited of witness.nearEdits?.(wanted, ...operands) ?? []) yield* ask(a, edited)(draft);
}

/** Solves for one operand at a time, by trying what the inverses of the common ops give. */
function* calculated(
  draft: Draft,
  node: NodeOf<"arithmetic">,
  wanted: number,
  ask: Ask,
): Iterable<Draft> {
  const [a, b = a] = node.operands as [Node, Node?];
  if (node.name === (wanted ? "and" : "or")) {
    return yield* chain(draft, ask(a, wanted), ask(b, wanted));
  }
  const { apply } = ARITHMETIC[node.name];
  for (const [at, operand] of node.operands.entries()) {
    const other = draft.valueOf(at === 0 ? b : a) as number;
    const inverses = [wanted, wanted - other, wanted + other, other - wanted, wanted * other];
    const guesses = [
      ...inverses,
      wanted / other,
      other / wanted,
      other,
      other + 1,
      other - 1,
      0,
      1,
    ];
    const solution = guesses.find(
      (guess) =>
        (operand.type === NUMBER ? Number.isFinite(guess) : guess === 0 || guess === 1) &&
        Math.abs((at === 0 ? apply(guess, other) : apply(other, guess)) - wanted) < 1e-9,
    );
    if (solution !== undefined) yield* ask(operand, solution)(draft);
  }
}

/** Adds items, changes one or all, or drops some. */
function* listed(draft: Draft, node: NodeOf<"overList">, wanted: Cell, ask: Ask): Iterable<Draft> {
  const source = node.operands[0]!;
  const list = draft.valueOf(source) as readonly string[];

  /** Revises an item until it is kept and has the value, and then puts it in the list. */
  const placing =
    (item: string, value: Cell, place: (item: string) => readonly string[]): Step =>
    (start) =>
      chain(
        start.withItem(item),
        (from) => chain(from, ask(node.where, 1), ask(node.value, value)),
        (from) => ask(source, place(from.item))(from.withItem(draft.item)),
      );
  const changing =
    (at: number, value: Cell): Step =>
    (from) => {
      const items = from.valueOf(source) as readonly string[];
      return at < items.length
        ? placing(items[at]!, value, (item) => items.with(at, item))(from)
        : [];
    };

  const adds = REDUCTION_KINDS[node.reducer] === "sum";
  const lacking = adds ? (wanted as number) - (draft.valueOf(node) as number) : 0;
  if (lacking >= 1) {
    const copies = Math.min(Math.round(lacking), HIGHEST_COUNT);
    yield* placing("x", 1, (item) => list.concat(Array<string>(copies).fill(item)))(draft);
  }
  const value = !adds
    ? wanted
    : node.value.type === BOOL
      ? Number(lacking > 0)
      : Math.max(lacking, 0);
  const places = [...list.slice(0, MOST_ITEMS).keys()];
  for (const at of places) yield* changing(at, value)(draft);
  yield* placing("x", value, (item) => [...list, item])(draft);

  let allChanged = draft;
  for (const at of places) [allChanged = allChanged] = changing(at, value)(allChanged);
  yield allChanged;

  for (const at of places) yield* ask(source, list.toSpliced(at, 1))(draft);
  yield* ask(source, [])(draft);
}
