/**
 * The WGSL functions that shaders call. A module includes only those that it needs.
 *
 * WGSL lets a compiler assume that there is no NaN, and reorder or fuse arithmetic. Either would
 * change results: a sum would lose its compensation, and `a * b - mean` would not be 0 when all
 * elements are equal. So NaN is detected from its bits, and every result passes through
 * `opt_barrier`.
 */

const HELPERS: Readonly<Record<string, string>> = {
  opt_barrier: `
// An optimization barrier: the shader compiler cannot know that this variable is 0.
var<private> zero: u32;
fn opt_barrier(x: f32) -> f32 { return bitcast<f32>(bitcast<u32>(x) ^ zero); }`,

  infinity: `fn infinity() -> f32 { return bitcast<f32>(0x7f800000u ^ zero); }`,
  nan: `fn nan() -> f32 { return bitcast<f32>(0x7fc00000u ^ zero); }`,
  is_nan: `fn is_nan(x: f32) -> bool { return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u; }`,
  is_finite: `fn is_finite(x: f32) -> bool { return (bitcast<u32>(x) & 0x7fffffffu) < 0x7f800000u; }`,
  less: `fn less(a: f32, b: f32) -> bool { return (a < b) & !(is_nan(a) | is_nan(b)); }`,
  at_most: `fn at_most(a: f32, b: f32) -> bool { return (a <= b) & !(is_nan(a) | is_nan(b)); }`,
  equal: `fn equal(a: f32, b: f32) -> bool { return (a == b) & !(is_nan(a) | is_nan(b)); }`,
  min_or_nan: `fn min_or_nan(a: f32, b: f32) -> f32 { return select(a, b, less(b, a) | is_nan(b)); }`,
  max_or_nan: `fn max_or_nan(a: f32, b: f32) -> f32 { return select(a, b, less(a, b) | is_nan(b)); }`,

  residual: `
// c - a * b, exact if c is close to the product (Dekker). A GPU's fma need not be fused, so each
// factor is split into halves of twelve bits. Near underflow the parts would be flushed to 0.
fn residual(c: f32, a: f32, b: f32) -> f32 {
  let high = bitcast<vec2f>(bitcast<vec2u>(vec2(a, b)) & vec2(0xfffff000u));
  let low = vec2(opt_barrier(a - high.x), opt_barrier(b - high.y));
  let most = opt_barrier(opt_barrier(opt_barrier(c - high.x * high.y) - high.x * low.y) - low.x * high.y);
  let rest = opt_barrier(most - low.x * low.y);
  return select(0, rest, is_finite(rest) & all(abs(vec3(a, b, c)) > vec3(1e-28)));
}`,

  precise_div: `
// One correction step, because a GPU's quotient may be 2 ulp off, which makes ceil(6 / 3) equal 3.
fn precise_div(a: f32, b: f32) -> f32 {
  let rough = opt_barrier(a / b);
  let rest = residual(a, rough, b);
  return select(opt_barrier(rough + opt_barrier(rest / b)), rough, rest == 0);
}`,

  precise_sqrt: `
// One Newton step makes the root of a perfect square exact.
fn precise_sqrt(x: f32) -> f32 {
  let rough = opt_barrier(sqrt(abs(x)));
  let plain = select(opt_barrier(0.5 * (rough + precise_div(x, rough))), x, (x == 0) | !is_finite(x));
  return select(plain, nan(), less(x, 0));
}`,

  ieee_exp: `
fn ieee_exp(x: f32) -> f32 {
  let plain = select(opt_barrier(exp(clamp(x, -104, 88.72283))), 0, less(x, -104));
  return select(select(plain, infinity(), less(88.72283, x)), x, is_nan(x));
}`,

  precise_log: `
// The built-in log has no relative accuracy near 1, where many probabilities lie. With x = m * 2^n
// and m in [sqrt(1/2), sqrt(2)), this is n log 2 + 2 atanh((m - 1) / (m + 1)). Its relative error
// is 3e-7.
fn precise_log(x: f32) -> f32 {
  let is_tiny = x < 1e-30;
  let shifted = bitcast<i32>(select(x, x * 0x1p32f, is_tiny)) - 0x3f3504f3;
  let n = f32((shifted >> 23) - select(0, 32, is_tiny));
  let m = bitcast<f32>((shifted & 0x7fffff) + 0x3f3504f3);
  let s = opt_barrier(m - 1) / (m + 1);
  let z = s * s;
  let plain = n * 0.6931472 + s * (2 + z * (2.0 / 3 + z * (2.0 / 5 + z * (2.0 / 7 + z * (2.0 / 9)))));
  let special = select(select(x, nan(), less(x, 0)), -infinity(), equal(x, 0));
  return select(special, opt_barrier(plain), less(0, x) & is_finite(x));
}`,

  precise_tanh: `
// Near 0 the quotient would lose digits to cancellation, so a Taylor series is used there.
fn precise_tanh(x: f32) -> f32 {
  let z = x * x;
  let near = x + x * z * (-1.0 / 3 + z * (2.0 / 15 + z * (-17.0 / 315 + z * (62.0 / 2835))));
  let far = sign(x) * (1 - 2 / (exp(2 * min(abs(x), 20)) + 1));
  return select(opt_barrier(select(far, near, abs(x) < 0.3)), x, is_nan(x));
}`,

  precise_sin: `
// sin(x + quarters * pi / 2). The built-in guarantees only three digits. This subtracts multiples
// of pi / 2 in three exact parts (Cody-Waite), and is accurate to 2e-7 for |x| under 100,000.
fn precise_sin(x: f32, quarters: u32) -> f32 {
  let n = round(x * 0.63661975);
  let r = clamp(opt_barrier(opt_barrier(x - n * 1.5703125) - n * 4.837513e-4) - n * 7.54979e-8, -0.8, 0.8);
  let z = r * r;
  let sine = r + r * z * (-1.0 / 6 + z * (1.0 / 120 + z * (-1.0 / 5040 + z * (1.0 / 362880))));
  let cosine = 1 + z * (-0.5 + z * (1.0 / 24 + z * (-1.0 / 720 + z * (1.0 / 40320))));
  let turn = bitcast<u32>(i32(n)) + quarters;
  let size = select(sine, cosine, (turn & 1) == 1);
  return select(nan(), opt_barrier(select(size, -size, (turn & 2) == 2)), is_finite(x));
}`,

  power: `
// C's pow. Small whole exponents are multiplied out, so that 10 ** 2 is 100.
fn power(base: f32, exponent: f32) -> f32 {
  let size = abs(base);
  let is_whole = floor(exponent) == exponent;
  var result = 1.0;
  if (is_whole & less(abs(exponent), 64)) {
    var square = size;
    for (var left = u32(abs(exponent)); left > 0; left >>= 1) {
      result = select(result, opt_barrier(result * square), (left & 1) == 1);
      square = opt_barrier(square * square);
    }
    result = select(result, precise_div(1, result), exponent < 0);
  } else if (!equal(size, 1)) {
    result = select(ieee_exp(opt_barrier(exponent * precise_log(size))), precise_sqrt(size), equal(exponent, 0.5));
  }
  let is_odd = is_whole & (2 * floor(exponent / 2) != exponent);
  let is_undefined = is_nan(exponent) | (less(base, 0) & is_finite(base) & !is_whole);
  result = select(result, -result, is_odd & (bitcast<i32>(base) < 0));
  return select(result, nan(), is_undefined & !equal(base, 1));
}`,

  add_pairs: `
// Compensated addition. A pair is a rounded value and its rounding error (Knuth's two-sum).
fn add_pairs(a: vec2f, b: vec2f) -> vec2f {
  let sum = opt_barrier(a.x + b.x);
  let taken = opt_barrier(sum - a.x);
  let lost = opt_barrier(opt_barrier(a.x - opt_barrier(sum - taken)) + opt_barrier(b.x - taken));
  return vec2(sum, opt_barrier(opt_barrier(a.y + b.y) + lost));
}`,

  keep_low: `fn keep_low(a: vec2f, b: vec2f) -> vec2f { return select(a, b, less(b.x, a.x)); }`,
  keep_high: `fn keep_high(a: vec2f, b: vec2f) -> vec2f { return select(a, b, less(a.x, b.x)); }`,
  round_pair: `fn round_pair(sum: vec2f) -> f32 { return select(sum.x, opt_barrier(sum.x + sum.y), is_finite(sum.x)); }`,

  multiply_pairs: `
// The product of two pairs of a value and its rounding error.
fn multiply_pairs(a: vec2f, b: vec2f) -> vec2f {
  let product = opt_barrier(a.x * b.x);
  return vec2(product, opt_barrier(opt_barrier(a.y * b.x + a.x * b.y) - residual(product, a.x, b.x)));
}`,

  clamp_to_normal: `
// Keeps a power of the rate from rounding to 0 or infinity, because 0 times infinity is NaN.
fn clamp_to_normal(pair: vec2f) -> vec2f {
  let bits = bitcast<u32>(pair.x);
  let kept = (bits & 0x80000000u) | clamp(bits & 0x7fffffffu, 0x800000u, 0x7f7fffffu);
  return vec2(bitcast<f32>(kept), select(0, pair.y, kept == bits));
}`,

  team_size: `
// How many lanes share one unit: a power of two that gives each about four elements or more.
fn team_size(elements: u32, units: u32) -> u32 {
  return 1u << firstLeadingBit(clamp(elements / max(4 * units, 1), 1, LANES));
}`,
};

/** Prepends the helpers that `code` calls, directly or not. */
export function withHelpers(code: string): string {
  const callsIn = (text: string): string[] =>
    [...text.matchAll(/\b\w+(?=\()/g)].flatMap(([name]) =>
      Object.hasOwn(HELPERS, name) ? name : [],
    );
  const needed = new Set(["opt_barrier", ...callsIn(code)]);
  for (const name of needed) callsIn(HELPERS[name]!).forEach((called) => needed.add(called));
  const sources = Object.entries(HELPERS).filter(([name]) => needed.has(name));
  return [...sources.map(([, source]) => source.trim()), code].join("\n\n");
}
