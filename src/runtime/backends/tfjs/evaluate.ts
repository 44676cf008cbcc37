/** What each of the plan's ops is in tensors. A column is a vector, as long as its level. */

import { loopLevel } from "../../../compiler/plan/fusion.js";
import { toFloat32 } from "../../../compiler/plan/machine.js";
import type { PlanNode } from "../../../compiler/plan/nodes.js";
import { sizesOf } from "../../columns/shape.js";
import { OPERATORS, select } from "./arithmetic.js";
import { FOLDERS } from "./folds.js";
import type { Frame } from "./frame.js";
import { upload, type Tensor } from "./library.js";
import { scan, shift } from "./scan.js";

/** A new tensor with the column of a value. It leaves litter, so it belongs inside `tf.tidy`. */
export function evaluate(frame: Frame, value: PlanNode, operands: readonly Tensor[]): Tensor {
  const { tf, shape } = frame;
  const { level } = value;
  const count = shape.count(level);
  const constant = (number: number): Tensor => {
    const column = upload(tf, count === 0 ? [] : [number]);
    return value.kind === "bool" ? tf.cast(column, "bool") : column;
  };
  // Not every kernel takes an empty tensor.
  if (count === 0) return constant(0);

  const [a, b, c] = operands.map((operand, at) =>
    frame.align(operand, value.operands[at]!.level, loopLevel(value)),
  ) as [Tensor, Tensor, Tensor];

  switch (value.op) {
    case "constant":
      return constant(toFloat32(value.value));
    case "index":
      return frame.indexes(level, value.within);
    case "size":
      return upload(tf, sizesOf(shape.bounds(level, value.of)));
    case "arithmetic":
      return OPERATORS[value.name](tf, a, b);
    case "select":
      return select(tf, a, b, c);
    case "repeat":
      return tf.broadcastTo(a, [count]);
    case "fold":
      return FOLDERS[value.fold](frame, a, shape.bounds(level, loopLevel(value)));
    case "scan":
      return scan(frame, value, a, b);
    case "shift":
      return shift(tf, a, value.by);
    case "source":
    case "host":
      throw new Error(`The column of a ${value.op} has to be supplied.`);
  }
}
