/** What a plan may count on. */
export interface Machine {
  /** Whether it takes an episode's steps one after another, and so gains from skipping some. */
  readonly hasWindows: boolean;
  /** Whether it has 32 bits, so that the rounding of a mean shows in the deviations from it. */
  readonly isNarrow: boolean;
}

export const CPU: Machine = { hasWindows: true, isNarrow: false };
export const GPU: Machine = { hasWindows: false, isNarrow: true };

const MAX_FLOAT32 = 3.4028234663852886e38;

/** A finite constant stays finite, so that a check against the largest number can still fail. */
export function toFloat32(constant: number): number {
  if (!Number.isFinite(constant)) return constant;
  return Math.fround(Math.max(-MAX_FLOAT32, Math.min(constant, MAX_FLOAT32)));
}
