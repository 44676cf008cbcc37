/**
 * Segmented reductions as parallel tree reductions. All runs of a column are folded at once, in
 * log2(longest run) rounds. `trees.ts` lays out the trees.
 */

import type { Fold } from "../../../compiler/plan/nodes.js";
import { exactly, plus, rounded } from "./compensated.js";
import type { DeviceShape } from "./device-shape.js";
import { upload, type Tensor, type Tf } from "./library.js";
import { forestOver } from "./trees.js";

/** `Nodes` is one layer of the trees: a tensor, or a pair of tensors for a compensated sum. */
interface Monoid<Nodes extends Tensor[]> {
  readonly identity: number;
  fromLeaves(tf: Tf, leaves: Tensor): Nodes;
  combine(tf: Tf, left: Nodes, right: Nodes): Nodes;
  toResult(tf: Tf, roots: Nodes): Tensor;
}

/** Reduces each run of `x` to one value. */
type SegmentedFold = (deviceShape: DeviceShape, x: Tensor, bounds: Int32Array) => Tensor;

function treeFold<Nodes extends Tensor[]>(monoid: Monoid<Nodes>): SegmentedFold {
  return (deviceShape, x, bounds) => {
    const { tf } = deviceShape;
    const { leaves, rounds, roots } = forestOver(bounds);
    const padded = tf.concat([x, upload(tf, [monoid.identity])]);
    let layer = monoid.fromLeaves(tf, deviceShape.gather(padded, leaves));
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
    return deviceShape.gather(monoid.toResult(tf, joined as Nodes), roots);
  };
}

function extreme(op: "minimum" | "maximum", identity: number): SegmentedFold {
  return treeFold<[Tensor]>({
    identity,
    fromLeaves: (tf, leaves) => [tf.where(tf.isNaN(leaves), identity, leaves)],
    combine: (tf, [left], [right]) => [tf[op](left, right)],
    toResult: (_, [roots]) => roots,
  });
}

export const FOLDS: Readonly<Record<Fold, SegmentedFold>> = {
  sum: treeFold({ identity: 0, fromLeaves: exactly, combine: plus, toResult: rounded }),
  low: extreme("minimum", Infinity),
  high: extreme("maximum", -Infinity),
  sample: () => {
    throw new Error("Only a window is sampled, and a plan for tensors has none.");
  },
};
