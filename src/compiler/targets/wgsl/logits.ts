/**
 * The logits kernel. One workgroup reads each row once, and each lane takes sixteen logits at a
 * time.
 *
 * It is an online softmax: a lane keeps its sums relative to the highest logit that it has seen,
 * and rescales them when that rises. Differences from that logit are clamped at -200, where the
 * weight is 0, so that -inf adds nothing.
 */

export const LOGITS_KERNEL = "logits";

/**
 * The kernel's output columns. `start` is a row's first logit, which shows whether the row is
 * missing.
 */
export const LOGITS_RESULTS = ["entropy", "top1", "top2", "start"] as const;

/**
 * The kernel's frame has three words: 0, the offset of the first row in the binding, and the
 * vocabulary size.
 */
export const LOGITS = `
// The same buffer twice, because a row need not start or end at a multiple of four.
@group(0) @binding(1) var<storage, read> singles: array<f32>;
@group(0) @binding(2) var<storage, read> quads: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> summaries: array<f32>;

// A power of two, at least 4.
override ROW_LANES = 128u;

const LOWEST = -0x1.fffffep127f;

// A sum of -1 stands for NaN or +inf among the logits.
struct RowState { top: f32, second: f32, sum: f32, moment: f32 }
var<workgroup> lane_states: array<RowState, ROW_LANES>;

// One lane's state: four partial results, one in each component.
var<private> base: f32 = LOWEST;
var<private> tops: vec4f;
var<private> seconds: vec4f;
var<private> sums: vec4f;
var<private> moments: vec4f;
// The highest bit patterns, as signed and as unsigned integers, reveal +inf and NaN of either sign.
var<private> highest_signed: vec4i;
var<private> highest_unsigned: vec4u;

fn track_top_two(four: vec4f) {
  seconds = max(seconds, min(tops, four));
  tops = max(tops, four);
  highest_signed = max(highest_signed, bitcast<vec4i>(four));
  highest_unsigned = max(highest_unsigned, bitcast<vec4u>(four));
}

fn rescale() {
  let top = max(max(max(tops.x, tops.y), max(tops.z, tops.w)), base);
  let gap = max(base - top, -200);
  moments = exp(gap) * (moments + gap * sums);
  sums *= exp(gap);
  base = top;
}

fn accumulate(four: vec4f) {
  let gaps = max(four - base, vec4(-200));
  let weights = exp(gaps);
  sums += weights;
  moments += weights * gaps;
}

fn consume(four: vec4f) {
  track_top_two(four);
  rescale();
  accumulate(four);
}

fn lane_state() -> RowState {
  let top = max(tops.xy, tops.zw);
  let second = max(max(seconds.xy, seconds.zw), min(tops.xy, tops.zw));
  let is_invalid = any(highest_signed >= vec4(0x7f800000)) | any(highest_unsigned > vec4(0xff800000u));
  return RowState(
    max(top.x, top.y),
    max(max(second.x, second.y), min(top.x, top.y)),
    select(dot(sums, vec4(1)), -1, is_invalid),
    dot(moments, vec4(1)),
  );
}

fn merge(a: RowState, b: RowState) -> RowState {
  let bases = max(vec2(a.top, b.top), vec2(LOWEST));
  let gaps = max(bases - max(bases.x, bases.y), vec2(-200));
  let sum = exp(gaps) * vec2(a.sum, b.sum);
  let moment = exp(gaps) * vec2(a.moment, b.moment) + gaps * sum;
  return RowState(
    max(a.top, b.top),
    max(max(a.second, b.second), min(a.top, b.top)),
    select(sum.x + sum.y, -1, min(a.sum, b.sum) < 0),
    moment.x + moment.y,
  );
}

@compute @workgroup_size(ROW_LANES)
fn ${LOGITS_KERNEL}(
  @builtin(workgroup_id) row: vec3u,
  @builtin(num_workgroups) rows: vec3u,
  @builtin(local_invocation_index) lane: u32,
) {
  zero = frame[0];
  let minus_infinity = vec4(-infinity());
  tops = minus_infinity;
  seconds = minus_infinity;

  let start = frame[1] + row.x * frame[2];
  let end = start + frame[2];
  let head = min((start + 3) & ~3u, end);
  let tail = max(end & ~3u, head);
  var at = head / 4 + lane;
  for (; at + 3 * ROW_LANES < tail / 4; at += 4 * ROW_LANES) {
    let a = quads[at];
    let b = quads[at + ROW_LANES];
    let c = quads[at + 2 * ROW_LANES];
    let d = quads[at + 3 * ROW_LANES];
    track_top_two(a); track_top_two(b); track_top_two(c); track_top_two(d);
    rescale();
    accumulate(a); accumulate(b); accumulate(c); accumulate(d);
  }
  for (; at < tail / 4; at += ROW_LANES) { consume(quads[at]); }
  var ends = minus_infinity;
  if (start + lane < head) { ends.x = singles[start + lane]; }
  if (tail + lane < end) { ends.y = singles[tail + lane]; }
  consume(ends);

  lane_states[lane] = lane_state();
  for (var gap = ROW_LANES / 2; gap > 0; gap /= 2) {
    workgroupBarrier();
    if (lane < gap) { lane_states[lane] = merge(lane_states[lane], lane_states[lane + gap]); }
  }
  if (lane > 0) { return; }

  let total = lane_states[0];
  let sum = select(nan(), max(total.sum, 1), total.sum > 0.5);
  summaries[row.x] = precise_log(sum) - total.moment / sum;
  summaries[rows.x + row.x] = precise_div(1, sum);
  summaries[2 * rows.x + row.x] = precise_div(ieee_exp(total.second - total.top), sum);
  summaries[3 * rows.x + row.x] = singles[start];
}`.trim();
