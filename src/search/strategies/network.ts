/**
 * A small TensorFlow.js network, which gives the probability of each allowed next token. It has
 * one hidden layer.
 *
 * TensorFlow.js's CPU kernels are many times slower where they broadcast. So a bias here is the
 * weight of a constant input, and a sum over a row is a product with a column of ones.
 */

import "@tensorflow/tfjs-backend-cpu";
import * as tf from "@tensorflow/tfjs-core";
import { layers } from "@tensorflow/tfjs-layers";
import type { Random } from "../../base/random.js";

/** The network's input for one token. */
export interface DecodingState {
  readonly features: readonly boolean[];
  /** Whether each token may come next. The last entry stands for ending the candidate. */
  readonly choices: readonly boolean[];
}

export interface DecodingStep extends DecodingState {
  readonly choice: number;
}

type Layer = ReturnType<typeof layers.dense>;

const DENSE = { useBias: false, kernelInitializer: "zeros" };
const UNITS = 16;
/** Logits are clipped to this, so that their exponentials stay finite and above 0 in 32 bits. */
const MAX_LOGIT = 40;

// Production mode silences the advice to install a native back end, which so small a network does
// not need.
tf.enableProdMode();

function matrixOf(rows: readonly (readonly boolean[])[]): tf.Tensor2D {
  const width = rows[0]!.length;
  const values = new Float32Array(rows.length * width);
  rows.forEach((row, at) => row.forEach((isSet, column) => (values[at * width + column] = +isSet)));
  return tf.tensor2d(values, [rows.length, width]);
}

const withOnes = (matrix: tf.Tensor2D): tf.Tensor2D =>
  tf.concat([matrix, tf.ones<tf.Rank.R2>([matrix.shape[0], 1])], 1);

const rowSums = (matrix: tf.Tensor2D): tf.Tensor1D =>
  tf.reshape(tf.matMul(matrix, tf.ones([matrix.shape[1], 1])), [-1]);

/** Call `odds` and `logProbabilities` inside `tf.tidy`. */
export class Network {
  private readonly hidden = layers.dense({ ...DENSE, units: UNITS, activation: "tanh" });
  private readonly output: Layer;

  /** The output layer starts at 0, so the untrained network is uniform over the allowed tokens. */
  constructor(state: DecodingState, random: Random) {
    this.output = layers.dense({ ...DENSE, units: state.choices.length });
    const initialWeights = Array.from({ length: state.features.length + 1 }, () =>
      Array.from({ length: UNITS }, () => random.fraction() - 0.5),
    );
    tf.tidy(() => {
      this.odds([state]); // The layers make their weights at their first call.
      this.hidden.setWeights([tf.tensor2d(initialWeights)]);
    });
  }

  /**
   * The variables to train. Without this list, tfjs would train those of every network in the
   * process.
   */
  get variables(): tf.Variable[] {
    const weights = [this.hidden, this.output].flatMap((layer) => layer.trainableWeights);
    return weights.map((weight) => weight.read() as tf.Variable);
  }

  /** For each state, a row in proportion to the probabilities of its choices. */
  odds(states: readonly DecodingState[]): tf.Tensor2D {
    const features = matrixOf(states.map((state) => [...state.features, true]));
    const units = withOnes(this.hidden.apply(features) as tf.Tensor2D);
    const logits = tf.clipByValue(this.output.apply(units) as tf.Tensor2D, -MAX_LOGIT, MAX_LOGIT);
    return tf.mul(tf.exp(logits), matrixOf(states.map(({ choices }) => choices)));
  }

  /** The log-probability of each step's choice. */
  logProbabilities(steps: readonly DecodingStep[]): tf.Tensor1D {
    const odds = this.odds(steps);
    const chosen = matrixOf(
      steps.map(({ choices, choice }) => choices.map((_, at) => at === choice)),
    );
    return tf.sub(tf.log(rowSums(tf.mul(odds, chosen))), tf.log(rowSums(odds)));
  }
}
