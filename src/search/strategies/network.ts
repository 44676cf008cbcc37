/** A small TensorFlow.js network, which gives the probability of each allowed next token. */

import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import { layers, sequential, type Sequential } from "@tensorflow/tfjs-layers";
import type { Random } from "../../base/random.js";
import type { DecodingState } from "./features.js";

const UNITS = 16;
/** A logit so low that its probability is exactly 0. */
const MASKED = -1e9;

// Production mode silences the advice to install a native back end, which so small a network does
// not need.
tf.enableProdMode();

export class Network {
  private readonly model: Sequential;

  /** The output layer starts at 0, so the untrained network is uniform over the allowed tokens. */
  constructor({ features, choices }: DecodingState, random: Random) {
    const [inputShape, kernelInitializer] = [[features.length], "zeros"];
    const hidden = layers.dense({
      units: UNITS,
      activation: "tanh",
      inputShape,
      kernelInitializer,
    });
    const output = layers.dense({ units: choices.length, kernelInitializer });
    this.model = sequential({ layers: [hidden, output] });
    const initialWeights = features.map(() =>
      Array.from({ length: UNITS }, () => random.fraction() - 0.5),
    );
    tf.tidy(() => hidden.setWeights([tf.tensor2d(initialWeights), tf.zeros([UNITS])]));
  }

  /**
   * The variables to train. Without this list, tfjs would train those of every network in the
   * process.
   */
  get variables(): tf.Variable[] {
    return this.model.trainableWeights.map((weight) => weight.read() as tf.Variable);
  }

  /** Returns a row for each state. Call it inside `tf.tidy`. */
  logProbabilities(states: readonly DecodingState[]): tf.Tensor2D {
    const features = tf.tensor2d(states.map((state) => [...state.features]));
    const mask = states.map(({ choices }) => choices.map((draft) => (draft ? 0 : MASKED)));
    return tf.logSoftmax(tf.add<tf.Tensor2D>(this.model.apply(features) as tf.Tensor, mask));
  }
}
