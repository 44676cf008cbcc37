/**
 * The logits kernel: the entropy and top two probabilities of each row of f32 logits. It is an
 * online softmax, which needs one pass and no scratch memory.
 *
 * With m the highest logit so far and y = (x - m) log2 e, a row needs S = Σ 2^y and T = Σ 2^y y.
 * Then top1 = 1 / S, and the entropy is ln S - ln 2 · T / S.
 *
 * A row is summed block by block, on the assumption that the block holds neither of the top two
 * logits. That fails about 2 ln(blocks) times in a row. Only then is the block, which is still in
 * the cache, searched for them, and summed again if m has changed.
 *
 * 2^y is a power of two, made by a shift, times a polynomial with an error under 3e-6. Sums are in
 * f32 within a block and in f64 across blocks. A row with a NaN, with +inf, or with only -inf gives
 * NaN.
 */

import type { SummaryName } from "../../../builtins/logits.js";
import { exp, log } from "./elementary.js";
import { Routine, type Local } from "./encode.js";
import { inBytes, LOGITS_FRAME, wordOf } from "./frame.js";
import { f32, f32x4, f64, f64x2, i32, i32x4, swapHalves, v128, type Code } from "./instructions.js";

const { fround } = Math;

const BLOCK_BYTES = 2048;
const UNROLL = 4;

/**
 * The minimax quartic for 2^f on [-½, ½], as ((f + A)² + B)² + (C f + D), which takes fewer steps
 * than Horner's rule. Its result is too large by the factor `SCALE`, which is divided out once for
 * each row.
 */
const [A, B, C, D] = [1.4585010797332931, 6.1532598438721005, 24.02121533236135, 35.78658298983158];

/**
 * The quartic at 0, rounded as the kernel rounds it, so that the highest logit has a weight of
 * exactly 1.
 */
const SCALE = fround(fround(fround(fround(fround(A) ** 2) + fround(B)) ** 2) + fround(D));

/**
 * Adding this rounds an f32 to an integer, and leaves that integer plus the exponent bias in the
 * low bits.
 */
const SHIFTER = 1.5 * 2 ** 23 + 127;
/** 2 to this power gets an exponent field of 0, which makes the probability exactly 0. */
const LOWEST_EXPONENT = -127;
const LOWEST_FLOAT = -3.4028234663852886e38;

/**
 * The running state of a row. `sum` and `moment` hold partial sums, and the other fields hold one
 * number in every lane.
 */
interface Row {
  /**
   * The m of the sums. It starts finite, so that subtracting it from a logit of -inf gives no NaN.
   */
  readonly reference: Local;
  readonly top: Local;
  readonly second: Local;
  /** S and T, in two 64-bit lanes. */
  readonly sum: Local;
  readonly moment: Local;
}

interface Block {
  readonly from: Code;
  readonly to: Code;
}

export function printLogits(): Routine {
  const routine = new Routine();
  const width = routine.let("i32", i32.shl(wordOf(routine, LOGITS_FRAME.vocabulary), i32.const(2)));
  const index = routine.let("i32", routine.first);

  routine.while(i32.less(index, routine.last), () => {
    const row: Row = {
      reference: routine.let("v128", floats(routine, LOWEST_FLOAT)),
      top: routine.let("v128", floats(routine, -Infinity)),
      second: routine.let("v128", floats(routine, -Infinity)),
      sum: routine.let("v128", routine.splat(0)),
      moment: routine.let("v128", routine.splat(0)),
    };
    const from = routine.let(
      "i32",
      i32.add(wordOf(routine, LOGITS_FRAME.rows), i32.mul(index, width)),
    );
    const end = routine.let("i32", i32.add(from, width));
    routine.while(i32.lessUnsigned(from, end), () => {
      const isShort = i32.lessUnsigned(i32.sub(end, from), i32.const(BLOCK_BYTES));
      const to = routine.let(
        "i32",
        i32.choose(end, i32.add(from, i32.const(BLOCK_BYTES)), isShort),
      );
      addBlock(routine, row, { from, to });
      routine.set(from, to);
    });
    storeSummaries(routine, row, index);
    routine.set(index, i32.add(index, i32.const(1)));
  });
  return routine;
}

function floats(routine: Routine, value: number): Code {
  return routine.invariant("v128", f32x4.splat(f32.const(value)));
}

function addBlock(routine: Routine, row: Row, block: Block): void {
  const [sum, moment, highest] = [0, 0, -Infinity].map((start) =>
    routine.let("v128", floats(routine, start)),
  ) as [Local, Local, Local];

  const sweep = (): void =>
    eachVector(routine, block, (vectors) => {
      const terms = vectors.map((x) => softmaxTerms(routine, x, row.reference));
      routine.set(highest, f32x4.pmax(highest, treeReduce(f32x4.pmax, vectors)));
      routine.set(
        sum,
        f32x4.add(
          sum,
          treeReduce(
            f32x4.add,
            terms.map(({ weight }) => weight),
          ),
        ),
      );
      routine.set(
        moment,
        f32x4.add(
          moment,
          treeReduce(
            f32x4.add,
            terms.map(({ weighted }) => weighted),
          ),
        ),
      );
    });

  sweep();
  routine.when(v128.anyTrue(f32x4.greater(highest, row.second)), () => {
    updateTopTwo(routine, row, block);
    routine.when(v128.anyTrue(f32x4.greater(row.top, row.reference)), () => {
      rescale(routine, row);
      for (const local of [sum, moment]) routine.set(local, floats(routine, 0));
      sweep();
    });
  });

  const widened = (x: Code): Code =>
    f64x2.add(f64x2.fromLowF32(x), f64x2.fromLowF32(swapHalves(x)));
  routine.set(row.sum, f64x2.add(row.sum, widened(sum)));
  routine.set(row.moment, f64x2.add(row.moment, widened(moment)));
}

/** Visits a block a few vectors at a time. The lanes past its end read as -inf. */
function eachVector(routine: Routine, { from, to }: Block, visit: (vectors: Code[]) => void): void {
  const at = routine.let("i32", from);
  const left = i32.sub(to, at);
  const unrolledEnd = routine.let("i32", i32.sub(to, i32.and(left, i32.const(16 * UNROLL - 1))));
  routine.while(i32.lessUnsigned(at, unrolledEnd), () => {
    visit(
      Array.from({ length: UNROLL }, (_, iteration) =>
        routine.let("v128", v128.load(at, 16 * iteration)),
      ),
    );
    routine.set(at, i32.add(at, i32.const(16 * UNROLL)));
  });
  routine.while(i32.lessUnsigned(at, to), () => {
    const inside = i32x4.greater(i32x4.splat(left), routine.vector(Int32Array.of(0, 4, 8, 12)));
    visit([routine.let("v128", v128.select(v128.load(at), floats(routine, -Infinity), inside))]);
    routine.set(at, i32.add(at, i32.const(16)));
  });
}

/** Combines items as a balanced tree, which keeps the loop's dependency chain short. */
function treeReduce(combine: (a: Code, b: Code) => Code, items: readonly Code[]): Code {
  const half = items.length >> 1;
  if (half === 0) return items[0]!;
  return combine(treeReduce(combine, items.slice(0, half)), treeReduce(combine, items.slice(half)));
}

/** One vector's terms of S and T: 2^y and 2^y y. */
function softmaxTerms(
  routine: Routine,
  x: Code,
  reference: Code,
): { weight: Code; weighted: Code } {
  const { add, sub, mul } = f32x4;
  const number = (value: number): Code => floats(routine, value);
  const local = (value: Code): Code => routine.let("v128", value);

  const y = local(f32x4.pmax(mul(sub(x, reference), number(Math.LOG2E)), number(LOWEST_EXPONENT)));
  const rounded = local(add(y, number(SHIFTER)));
  const fraction = local(sub(y, sub(rounded, number(SHIFTER))));
  const square = (value: Code): Code => {
    const kept = local(value);
    return mul(kept, kept);
  };
  const quartic = square(add(square(add(fraction, number(A))), number(B)));
  const series = add(quartic, add(mul(fraction, number(C)), number(D)));
  const weight = local(mul(series, i32x4.shl(rounded, i32.const(23))));
  return { weight, weighted: local(mul(weight, y)) };
}

function updateTopTwo(routine: Routine, row: Row, block: Block): void {
  const top = routine.let("v128", floats(routine, -Infinity));
  const second = routine.let("v128", top);
  const merge = (otherTop: Code, otherSecond?: Code): void => {
    const runnerUp = otherSecond ? f32x4.pmax(second, otherSecond) : second;
    routine.set(second, f32x4.pmax(runnerUp, f32x4.pmin(top, otherTop)));
    routine.set(top, f32x4.pmax(top, otherTop));
  };

  eachVector(routine, block, (vectors) => vectors.forEach((x) => merge(x)));
  for (const lanes of [
    [2, 3, 0, 1],
    [1, 0, 3, 2],
  ]) {
    merge(
      routine.let("v128", v128.permute(top, lanes)),
      routine.let("v128", v128.permute(second, lanes)),
    );
  }
  merge(row.top, row.second);
  routine.set(row.top, top);
  routine.set(row.second, second);
}

/** `x - reference`, in f64. */
function difference(routine: Routine, x: Code, reference: Code): Code {
  return routine.let("v128", f64x2.sub(f64x2.fromLowF32(x), f64x2.fromLowF32(reference)));
}

/** Rescales the sums to the new highest logit. */
function rescale(routine: Routine, { reference, top, sum, moment }: Row): void {
  const { add, mul } = f64x2;
  const drop = difference(routine, reference, top);
  const factor = routine.let("v128", exp(routine, drop));
  routine.set(moment, mul(factor, add(moment, mul(sum, mul(drop, routine.splat(Math.LOG2E))))));
  routine.set(sum, mul(factor, sum));
  routine.set(reference, top);
}

function storeSummaries(routine: Routine, row: Row, index: Code): void {
  const { add, sub, mul, div } = f64x2;
  const gather = (lanes: Code): Code =>
    routine.let("v128", div(add(lanes, swapHalves(lanes)), routine.splat(SCALE)));
  const [sum, moment] = [gather(row.sum), gather(row.moment)];
  const entropy = routine.let(
    "v128",
    sub(log(routine, sum), mul(routine.splat(Math.LN2), div(moment, sum))),
  );

  const summaries: Record<SummaryName, Code> = {
    entropy,
    top1: div(routine.splat(1), sum),
    top2: div(exp(routine, difference(routine, row.second, row.reference)), sum),
    choices: f64x2.splat(f64.fromI32(wordOf(routine, LOGITS_FRAME.vocabulary))),
  };
  const isBad = f64x2.unequal(entropy, entropy);
  for (const [part, word] of Object.entries(LOGITS_FRAME.summaries)) {
    const address = i32.add(wordOf(routine, word), inBytes(index));
    routine.emit(v128.storeLane64(address, v128.or(summaries[part as SummaryName], isBad), 0));
  }
}
