/** Folds all runs of a column at once, in as many rounds as it takes to halve the longest. */

import type { Fold } from "../../../compiler/plan/nodes.js";
import { exactly, plus, rounded } from "./compensated.js";
import type { Frame } from "./frame.js";
import { upload, type Tensor, type Tf } from "./library.js";
import { forestOver } from "./trees.js";

/** `Nodes` is what a layer of the trees holds: one tensor, or several side by side. */
interface Monoid<Nodes extends Tensor[]> {
  readonly identity: number;
  enter(tf: Tf, leaves: Tensor): Nodes;
  combine(tf: Tf, left: Nodes, right: Nodes): Nodes;
  leave(tf: Tf, roots: Nodes): Tensor;
}

/** Gives a value for each run of `x`. */
type Folder = (frame: Frame, x: Tensor, bounds: Int32Array) => Tensor;

function folding<Nodes extends Tensor[]>(monoid: Monoid<Nodes>): Folder {
  return (frame, x, bounds) => {
    const { tf } = frame;
    const { leaves, rounds, roots } = forestOver(bounds);
    const padded = tf.concat([x, upload(tf, [monoid.identity])]);
    let layer = monoid.enter(tf, frame.gather(padded, leaves));
    const finished: Nodes[] = [];
    for (const pairs of rounds) {
      const cuts = layer.map((nodes) => tf.split(nodes, [pairs, pairs, nodes.size - 2 * pairs]));
      const part = (which: number): Nodes => cuts.map((cut) => cut[which]!) as Nodes;
      tf.dispose(layer);
      layer = tf.tidy(() => monoid.combine(tf, part(0), part(1)));
      tf.dispose([part(0), part(1)]);
      finished.push(part(2));
    }
    const joined = layer.map((top, at) => tf.concat([...finished.map((nodes) => nodes[at]!), top]));
    return frame.gather(monoid.leave(tf, joined as Nodes), roots);
  };
}

function extreme(op: "minimum" | "maximum", identity: number): Folder {
  return folding<[Tensor]>({
    identity,
    enter: (tf, leaves) => [tf.where(tf.isNaN(leaves), identity, leaves)],
    combine: (tf, [left], [right]) => [tf[op](left, right)],
    leave: (_, [roots]) => roots,
  });
}

export const FOLDERS: Readonly<Record<Fold, Folder>> = {
  sum: folding({ identity: 0, enter: exactly, combine: plus, leave: rounded }),
  low: extreme("minimum", Infinity),
  high: extreme("maximum", -Infinity),
  sample: () => {
    throw new Error("Only a window is sampled, and a plan for tensors has none.");
  },
};
