/** The properties of a back end that change the plan. */
export interface Machine {
  /**
   * Whether it loops over an episode's steps in sequence, and so gains from skipping some. See
   * `windows.ts`.
   */
  readonly hasWindows: boolean;
  /** Whether it computes in f32, in which case the plan adds a compensation term to each mean. */
  readonly isFloat32: boolean;
}

export const CPU: Machine = { hasWindows: true, isFloat32: false };
export const GPU: Machine = { hasWindows: false, isFloat32: true };

const MAX_FLOAT32 = 3.4028234663852886e38;

/**
 * Rounds a constant to f32. A finite constant stays finite, so that a range check against the
 * largest number can still fail.
 */
export function toFloat32(constant: number): number {
  if (!Number.isFinite(constant)) return constant;
  return Math.fround(Math.max(-MAX_FLOAT32, Math.min(constant, MAX_FLOAT32)));
}
