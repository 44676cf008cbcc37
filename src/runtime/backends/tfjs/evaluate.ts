/** Evaluates the plan's ops on tensors. A column is a vector with a value for each element. */

import { loopLevel } from "../../../compiler/plan/fusion.js";
import { toFloat32 } from "../../../compiler/plan/machine.js";
import type { PlanNode } from "../../../compiler/plan/nodes.js";
import { sizesOf } from "../../columns/shape.js";
import { OPERATORS, select } from "./arithmetic.js";
import type { DeviceShape } from "./device-shape.js";
import { FOLDS } from "./folds.js";
import { upload, type Tensor } from "./library.js";
import { scan, shift } from "./scan.js";

/**
 * Computes a node's column as a new tensor. Call it in `tf.tidy`, which frees the intermediates.
 */
export function evaluate(
  deviceShape: DeviceShape,
  value: PlanNode,
  operands: readonly Tensor[],
): Tensor {
  const { tf, shape } = deviceShape;
  const { level } = value;
  const count = shape.count(level);
  const constant = (number: number): Tensor => {
    const column = upload(tf, count === 0 ? [] : [number]);
    return value.kind === "bool" ? tf.cast(column, "bool") : column;
  };
  // Not every kernel takes an empty tensor.
  if (count === 0) return constant(0);

  const [a, b, c] = operands.map((operand, at) =>
    deviceShape.align(operand, value.operands[at]!.level, loopLevel(value)),
  ) as [Tensor, Tensor, Tensor];

  switch (value.op) {
    case "constant":
      return constant(toFloat32(value.value));
    case "index":
      return deviceShape.indexes(level, value.within);
    case "size":
      return upload(tf, sizesOf(shape.bounds(level, value.of)));
    case "arithmetic":
      return OPERATORS[value.name](tf, a, b);
    case "select":
      return select(tf, a, b, c);
    case "repeat":
      return tf.broadcastTo(a, [count]);
    case "fold":
      return FOLDS[value.fold](deviceShape, a, shape.bounds(level, loopLevel(value)));
    case "scan":
      return scan(deviceShape, value, a, b);
    case "shift":
      return shift(tf, a, value.by);
    case "source":
    case "host":
      throw new Error(`The column of a ${value.op} has to be supplied.`);
  }
}
