/** Compares results within a tolerance. The GPU benchmark uses this, so it imports no test runner. */

export const CONFORMANCE = { absolute: 1e-5, relative: 1e-4 };

/** Where two values differ by more than the tolerance, or in anything but numbers. */
export function differences(actual, expected, tolerance = CONFORMANCE, path = ""): string[] {
  if (typeof actual === "number" && typeof expected === "number") {
    const allowed = tolerance.absolute + tolerance.relative * Math.abs(expected);
    if (Math.abs(actual - expected) <= allowed) return [];
  } else if (actual && expected && typeof actual === "object" && typeof expected === "object") {
    const keys = new Set([...Object.keys(actual), ...Object.keys(expected)]);
    return [...keys].flatMap((key) =>
      differences(actual[key], expected[key], tolerance, `${path}/${key}`),
    );
  }
  return actual === expected ? [] : [`${path}: ${actual}, not ${expected}`];
}
