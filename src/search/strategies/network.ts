/** A small network on TensorFlow.js, which gives each allowed choice of a position its probability. */

import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import { layers, sequential, type Sequential } from "@tensorflow/tfjs-layers";
import type { Random } from "../../base/random.js";
import type { Position } from "./features.js";

const UNITS = 16;
/** A logit so low that its probability is exactly 0. */
const MASKED = -1e9;

// This silences its advice to install a native back end, which a network of this size does not need.
tf.enableProdMode();

export class Network {
  private readonly model: Sequential;

  /** Untrained, it takes each allowed choice as often. */
  constructor({ features, choices }: Position, random: Random) {
    const [inputShape, kernelInitializer] = [[features.length], "zeros"];
    const hidden = layers.dense({
      units: UNITS,
      activation: "tanh",
      inputShape,
      kernelInitializer,
    });
    const output = layers.dense({ units: choices.length, kernelInitializer });
    this.model = sequential({ layers: [hidden, output] });
    const drawn = features.map(() => Array.from({ length: UNITS }, () => random.fraction() - 0.5));
    tf.tidy(() => hidden.setWeights([tf.tensor2d(drawn), tf.zeros([UNITS])]));
  }

  /** tfjs would else train those of every network in the process. */
  get variables(): tf.Variable[] {
    return this.model.trainableWeights.map((weight) => weight.read() as tf.Variable);
  }

  /** A row for each position. Call it inside `tf.tidy`. */
  logProbabilities(positions: readonly Position[]): tf.Tensor2D {
    const features = tf.tensor2d(positions.map((position) => [...position.features]));
    const mask = positions.map(({ choices }) => choices.map((draft) => (draft ? 0 : MASKED)));
    return tf.logSoftmax(tf.add<tf.Tensor2D>(this.model.apply(features) as tf.Tensor, mask));
  }
}
