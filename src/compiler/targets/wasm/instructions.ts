/**
 * WebAssembly instructions, each as a function that takes its operands' code and returns its own.
 */

/** Bytes of code, in nested arrays that are flattened when the module is encoded. */
export type Code = readonly (number | Code)[];

/** Encodes an integer as unsigned LEB128. */
export function unsignedLeb(value: number): number[] {
  const bytes = [];
  for (; value >= 0x80; value >>>= 7) bytes.push((value & 0x7f) | 0x80);
  return [...bytes, value];
}

/** Encodes an integer as signed LEB128. */
function signedLeb(value: number): number[] {
  const bytes = [];
  for (; value >= 0x40 || value < -0x40; value >>= 7) bytes.push((value & 0x7f) | 0x80);
  return [...bytes, value & 0x7f];
}

/** Typed arrays are little-endian wherever V8 runs WebAssembly's SIMD. */
function bytesOf(array: ArrayBufferView): number[] {
  return [...new Uint8Array(array.buffer)];
}

type Instruction = (...operands: Code[]) => Code;

function plain(...opcode: number[]): Instruction {
  return (...operands) => [operands, opcode];
}

function simd(opcode: number, ...immediates: number[]): Instruction {
  return plain(0xfd, ...unsignedLeb(opcode), ...immediates);
}

/** A load with no alignment hint. */
function load(...opcode: number[]): (address: Code, offset?: number) => Code {
  return (address, offset = 0) => [address, opcode, 0, unsignedLeb(offset)];
}

export const i32 = {
  const: (value: number): Code => [0x41, signedLeb(value)],
  load: load(0x28),
  store: (address: Code, value: Code): Code => [address, value, 0x36, 0, 0],
  less: plain(0x48),
  lessUnsigned: plain(0x49),
  add: plain(0x6a),
  sub: plain(0x6b),
  mul: plain(0x6c),
  and: plain(0x71),
  shl: plain(0x74),
  shr: plain(0x76),
  /** (then, otherwise, condition) */
  choose: plain(0x1b),
  /** The low 32 bits of an f64's representation. */
  lowBitsOf: plain(0xbd, 0xa7),
};

export const f64 = {
  const: (value: number): Code => [0x44, bytesOf(Float64Array.of(value))],
  load: load(0x2b),
  store: (address: Code, value: Code): Code => [address, value, 0x39, 0, 0],
  add: plain(0xa0),
  mul: plain(0xa2),
  fromI32: plain(0xb7),
};

export const v128 = {
  const: (lanes: ArrayBufferView): Code => [0xfd, 0x0c, bytesOf(lanes)],
  load: load(0xfd, 0x00),
  loadSplat64: load(0xfd, 0x0a),
  loadLow64: load(0xfd, 0x5d),
  store: (address: Code, value: Code): Code => [address, value, 0xfd, 0x0b, 0, 0],
  storeLane64: (address: Code, value: Code, lane: 0 | 1): Code => [
    address,
    value,
    0xfd,
    0x5b,
    0,
    0,
    lane,
  ],
  /** The four 32-bit lanes of `value`, in this order. */
  permute: (value: Code, lanes: readonly number[]): Code => {
    const bytes = lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte));
    return simd(0x0d, ...bytes)(value, value);
  },
  not: simd(0x4d),
  and: simd(0x4e),
  andNot: simd(0x4f),
  or: simd(0x50),
  /** (where set, where clear, mask) */
  select: simd(0x52),
  anyTrue: simd(0x53),
};

export const i32x4 = {
  splat: simd(0x11),
  greater: simd(0x3b),
  shl: simd(0xab),
  sub: simd(0xb1),
};

export const i64x2 = {
  shl: simd(0xcb),
  shr: simd(0xcd),
  add: simd(0xce),
};

export const f32 = {
  const: (value: number): Code => [0x43, bytesOf(Float32Array.of(value))],
};

/** `pmin(a, b)` is `b < a ? b : a`, and `pmax` likewise: one machine instruction each. */
export const f32x4 = {
  splat: simd(0x13),
  greater: simd(0x44),
  add: simd(0xe4),
  sub: simd(0xe5),
  mul: simd(0xe6),
  pmin: simd(0xea),
  pmax: simd(0xeb),
};

export const f64x2 = {
  splat: simd(0x14),
  lane: (value: Code, lane: 0 | 1): Code => simd(0x21, lane)(value),
  of: (first: Code, second: Code): Code => simd(0x22, 1)(simd(0x14)(first), second),
  equal: simd(0x47),
  unequal: simd(0x48),
  less: simd(0x49),
  atMost: simd(0x4b),
  fromLowF32: simd(0x5f),
  ceil: simd(0x74),
  floor: simd(0x75),
  nearest: simd(0x94),
  abs: simd(0xec),
  neg: simd(0xed),
  sqrt: simd(0xef),
  add: simd(0xf0),
  sub: simd(0xf1),
  mul: simd(0xf2),
  div: simd(0xf3),
  pmin: simd(0xf6),
  pmax: simd(0xf7),
  fromLowI32: simd(0xfe),
};

export function swapHalves(value: Code): Code {
  return v128.permute(value, [2, 3, 0, 1]);
}

export function call(index: number, ...operands: Code[]): Code {
  return [operands, 0x10, unsignedLeb(index)];
}
