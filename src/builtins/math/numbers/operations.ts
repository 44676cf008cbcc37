/** Every operation that an expression can name, with its cost in operations of a budget. */

import { exp, log, PI } from "./exponential.js";
import { binomial, doubleFactorial, factorial, magnitude, power, squareRoot } from "./powers.js";
import {
  add,
  divide,
  floor,
  fraction,
  HALF,
  I,
  invert,
  isReal,
  multiply,
  negate,
  ONE,
  type Scalar,
  subtract,
} from "./scalar.js";

interface Operation {
  readonly cost: (a: Scalar, b: Scalar) => number;
  readonly apply: (a: Scalar, b: Scalar) => Scalar;
}

function cheap(apply: Operation["apply"]): Operation {
  return { cost: () => 1, apply };
}

function costly(apply: Operation["apply"]): Operation {
  return { cost: () => 200, apply };
}

export const OPERATIONS = {
  negate: cheap(negate),
  invert: cheap(invert),
  percent: cheap((a) => divide(a, fraction(100n))),
  degrees: cheap((a) => multiply(a, divide(PI, fraction(180n)))),
  floor: cheap(floor),
  ceil: cheap((a) => negate(floor(negate(a)))),
  abs: costly(magnitude),
  power: { cost: (a, b) => (a.exact && b.denominator === 1n ? 5 : 200), apply: power },
  sqrt: { cost: (a) => (isReal(a) && a.real > 0n ? 10 : 200), apply: squareRoot },
  cbrt: costly((a) => power(a, fraction(1n, 3n))),
  factorial: costly(factorial),
  doubleFactorial: costly(doubleFactorial),
  binomial: costly(binomial),
  exp: costly(exp),
  ln: costly(log),
  log: costly((a) => divide(log(a), log(fraction(10n)))),
  logBase: costly((a, base) => divide(log(a), log(base))),
  sin: costly(sin),
  cos: costly(cos),
  tan: costly((a) => divide(sin(a), cos(a))),
  cot: costly((a) => divide(cos(a), sin(a))),
  sec: costly((a) => invert(cos(a))),
  csc: costly((a) => invert(sin(a))),
  cis: costly((a) => exp(multiply(I, a))),
  sinh: costly(sinh),
  cosh: costly(cosh),
  tanh: costly((a) => divide(sinh(a), cosh(a))),
  arcsin: costly(arcsin),
  arccos: costly((a) => subtract(multiply(PI, HALF), arcsin(a))),
  arctan: costly(arctan),
  unknown: cheap(unknownFunction),
} as const satisfies Record<string, Operation>;

export type OperationName = keyof typeof OPERATIONS;

function sinh(a: Scalar): Scalar {
  const grown = exp(a);
  return multiply(HALF, subtract(grown, invert(grown)));
}

function cosh(a: Scalar): Scalar {
  const grown = exp(a);
  return multiply(HALF, add(grown, invert(grown)));
}

function sin(a: Scalar): Scalar {
  return divide(sinh(multiply(I, a)), I);
}

function cos(a: Scalar): Scalar {
  return cosh(multiply(I, a));
}

function arcsin(a: Scalar): Scalar {
  const cosine = squareRoot(subtract(ONE, multiply(a, a)));
  return divide(log(add(cosine, multiply(I, a))), I);
}

function arctan(a: Scalar): Scalar {
  const rotated = multiply(I, a);
  const ratio = divide(add(ONE, rotated), subtract(ONE, rotated));
  return divide(multiply(HALF, log(ratio)), I);
}

/** A stand-in for an undefined function: `(a^3 + seed) / (a + seed^2 + 7)`. */
function unknownFunction(a: Scalar, seed: Scalar): Scalar {
  const cube = multiply(a, multiply(a, a));
  return divide(add(cube, seed), add(a, add(multiply(seed, seed), fraction(7n))));
}
