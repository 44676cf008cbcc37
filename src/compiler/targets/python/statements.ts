/** Decides which nodes get a Python variable, and names the variables. */

import type { Node } from "../../graph.js";
import type { Specification } from "../../lower/specification.js";
import { literalOf, printedOperands } from "./expressions.js";
import { labelsOf, type Label } from "./labels.js";

/** A longer expression is hard to read, and a much longer one overflows Python's parser. */
const MAX_INLINE_OPERATIONS = 12;

/** These ops are always printed inline, because their expressions are as short as a name. */
const ALWAYS_INLINE: ReadonlySet<Node["op"]> = new Set(["index", "size", "tokens", "summary"]);

const KEYWORDS = `False None True and as assert async await break class continue def del elif else
  except finally for from global if import in is lambda nonlocal not or pass raise return try while
  with yield`.split(/\s+/);
/** Names that linters reject because they look like digits. */
const AMBIGUOUS_NAMES = ["l", "I", "O"];

export interface Statement {
  readonly name: string;
  readonly node: Node;
  readonly comments: readonly string[];
}

/** The nodes that appear in the roots' expressions, directly or not, operands first. */
export function mentionedBy(roots: readonly Node[]): Node[] {
  const reached = new Set(roots);
  for (const node of reached) for (const part of printedOperands(node)) reached.add(part);
  return [...reached].sort((a, b) => a.id - b.id);
}

/**
 * The assignments, in the order of the recipe's declarations, except that each follows what it
 * reads.
 */
export function statementsOf(
  specification: Specification,
  roots: readonly Node[],
  reserved: Iterable<string>,
): Statement[] {
  const nodes = mentionedBy(roots);
  const live = new Set(nodes);
  const summaries = nodes.flatMap((node) => (node.op === "summary" ? node : []));
  const isRead = ({ node, name }: Label): boolean =>
    node.op === "logits"
      ? summaries.some((summary) => summary.name === name && node.operands.includes(summary))
      : live.has(node) && literalOf(node) === undefined;

  const labels = new Map<Node, Label>();
  for (const label of [...labelsOf(specification), ...totalsOf(specification)].filter(isRead)) {
    const { name, comments } = labels.get(label.node) ?? { ...label, comments: [] };
    labels.set(label.node, {
      ...label,
      name,
      comments: [...new Set([...comments, ...label.comments])],
    });
  }
  const declared = [...labels.keys()];
  for (const node of nodesNeedingNames(nodes, roots, labels)) {
    const name = specification.callNames.get(node) ?? fallbackName(node);
    labels.set(node, { node, name, comments: [] });
  }

  const taken = new Set([...KEYWORDS, ...AMBIGUOUS_NAMES, ...reserved]);
  const statements = new Map(
    [...labels].map(([node, label]) => [node, { ...label, name: freshName(label.name, taken) }]),
  );
  const logits = declared.filter(({ op }) => op === "logits");
  const order = new Set([...logits, ...postOrder([...declared, ...roots], logits)]);
  return [...order].flatMap((node) => statements.get(node) ?? []);
}

function totalsOf({ program: { outputs } }: Specification): Label[] {
  const named = [
    ...[...outputs.terms].map(([name, term]) => [`${name}_total`, term] as const),
    ["total", outputs.total],
    ["step_total", outputs.stepTotal],
    ["keep", outputs.keep],
    ["advantage", outputs.advantage],
  ] as const;
  return named.flatMap(([name, output]) =>
    output ? { node: output.node, name, comments: [] } : [],
  );
}

/**
 * The unnamed nodes that need a variable, because they appear twice or make an expression too long.
 */
function nodesNeedingNames(
  nodes: readonly Node[],
  roots: readonly Node[],
  named: ReadonlyMap<Node, unknown>,
): Node[] {
  const mentions = new Map<Node, number>();
  for (const node of [...roots, ...nodes.flatMap(printedOperands)]) {
    mentions.set(node, (mentions.get(node) ?? 0) + 1);
  }
  const sizes = new Map<Node, number>();
  return nodes.filter((node) => {
    if (named.has(node) || literalOf(node) !== undefined || ALWAYS_INLINE.has(node.op)) {
      return false;
    }
    const size = printedOperands(node).reduce((sum, part) => sum + (sizes.get(part) ?? 0), 1);
    const isWidening = node.op === "arithmetic" && node.name === "number" && size === 1;
    if (size > MAX_INLINE_OPERATIONS || (mentions.get(node)! > 1 && !isWidening)) return true;
    sizes.set(node, size);
    return false;
  });
}

function fallbackName(node: Node): string {
  if (node.op === "trainStep") return "train_step";
  if (node.op === "key") return "key";
  if (node.op === "item") return "item";
  return "reducer" in node ? `${node.reducer}_of_${node.level}` : "part";
}

function freshName(wanted: string, taken: Set<string>): string {
  // A leading underscore means something to Python and to its linters.
  const stem = wanted.replaceAll(".", "_").replace(/^_/, "value_");
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem}_${count}`;
  taken.add(name);
  return name;
}

/** A depth-first post-order. It avoids recursion, because a chain of `+` may be thousands long. */
function postOrder(roots: readonly Node[], known: readonly Node[]): Node[] {
  const [order, opened] = [[] as Node[], new Set(known)];
  const pending = roots.toReversed().map((node) => ({ node, isReady: false }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, isReady } = next;
    if (isReady) order.push(node);
    if (opened.has(node)) continue;
    opened.add(node);
    pending.push({ node, isReady: true });
    for (const part of printedOperands(node).toReversed()) {
      pending.push({ node: part, isReady: false });
    }
  }
  return order;
}
