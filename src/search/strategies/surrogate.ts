/**
 * A surrogate model with Thompson sampling. A Bayesian linear regression predicts a candidate's
 * score from the tokens that it has. Each new candidate is the best that a local search finds under
 * one draw of the weights from their posterior, so a token is tried for as long as it may be good.
 */

import type { Random } from "../../base/random.js";
import { sampleMany, type Space, type Tokens } from "../space/space.js";
import { advantagesOf, type Optimizer, type Rating } from "./optimizer.js";

/** The deviations of a token's weight and of a trial's noise, where the scores' deviation is 1. */
const [PRIOR_DEVIATION, NOISE_DEVIATION] = [0.25, 0.7];
/** A draw has this share of the posterior's spread. With all of it, a small budget explores too long. */
const TEMPERATURE = 0.5;
/** A refused candidate's score is an outlier, so scores are clipped to this many deviations. */
const MAX_DEVIATIONS = 2;
/** What each token costs, in the same unit, so that a candidate keeps only what is likely to help. */
const TOKEN_COST = 0.05;
const LOCAL_SEARCH = { starts: 30, mutations: 150 };

/** The indexes of a candidate's tokens in the vocabulary. */
type Features = readonly number[];

const predict = (weights: Float64Array, features: Features): number =>
  features.reduce((sum, feature) => sum + weights[feature]!, 0);

/**
 * Draws weights from the posterior by a Kalman filter over the observations. Each draw starts as
 * one from the prior and sees the scores with noise of its own (randomize-then-optimize), so no
 * matrix has to be factored.
 */
function drawWeights(
  count: number,
  size: number,
  observations: readonly (readonly [Features, score: number])[],
  random: Random,
): Float64Array[] {
  const noise = (deviation: number): number => TEMPERATURE * deviation * random.normal();
  const draws = Array.from({ length: count }, () =>
    Float64Array.from({ length: size }, () => noise(PRIOR_DEVIATION)),
  );
  const covariance = Array.from({ length: size }, (_, row) =>
    new Float64Array(size).fill(PRIOR_DEVIATION ** 2, row, row + 1),
  );
  for (const [features, score] of observations) {
    const gain = Float64Array.from(covariance, (row) => predict(row, features));
    const variance = predict(gain, features) + NOISE_DEVIATION ** 2;
    const moveAlongGain = (vector: Float64Array, distance: number): void =>
      gain.forEach((value, at) => (vector[at]! += (distance * value) / variance));
    for (const weights of draws) {
      moveAlongGain(weights, score + noise(NOISE_DEVIATION) - predict(weights, features));
    }
    covariance.forEach((row, at) => moveAlongGain(row, -gain[at]!));
  }
  return draws;
}

export class Surrogate implements Optimizer {
  private readonly ratings: Rating[] = [];
  private readonly indexes: ReadonlyMap<string, number>;

  constructor(private readonly space: Space) {
    this.indexes = new Map(space.vocabulary.map((token, index) => [token, index]));
  }

  write(count: number, random: Random): Tokens[] {
    const { space, ratings } = this;
    const scores = advantagesOf(ratings)?.map((score) =>
      Math.min(Math.max(score, -MAX_DEVIATIONS), MAX_DEVIATIONS),
    );
    if (!scores) return sampleMany(space, count, random);
    const observations = ratings.map(
      ({ tokens }, at) => [this.featuresOf(tokens), scores[at]!] as const,
    );
    return drawWeights(count, space.vocabulary.length, observations, random).map((weights) =>
      this.maximize(weights, random),
    );
  }

  learn(round: readonly Rating[]): void {
    this.ratings.push(...round);
  }

  private featuresOf(tokens: Tokens): Features {
    return [...new Set(tokens)].map((token) => this.indexes.get(token)!);
  }

  /** Climbs by mutations from the best of some samples. */
  private maximize(weights: Float64Array, random: Random): Tokens {
    const { space } = this;
    const { starts, mutations } = LOCAL_SEARCH;
    let best: Rating = { tokens: [], score: -Infinity };
    for (let attempt = 0; attempt < starts + mutations; attempt++) {
      const tokens = attempt < starts ? space.sample(random) : space.mutate(best.tokens, random);
      const score = predict(weights, this.featuresOf(tokens)) - TOKEN_COST * tokens.length;
      if (score > best.score) best = { tokens, score };
    }
    return best.tokens;
  }
}
