/**
 * The board on which a job is posted: a few shared words. A job is a kernel and a table of tiles,
 * and each thread, the main one too, takes tiles until none is left. So no thread waits for
 * another to start, and a job ends even if no worker ever does.
 *
 * This file and the worker are JavaScript so that a thread can load them with no build.
 */

/** The words that threads fight over have a cache line each. */
export const BOARD = {
  /** How many tiles nobody has taken. Idle workers wait on it. */
  open: 0,
  /** How many tiles are not done. The main thread waits on it. */
  unfinished: 16,
  tiles: 32,
  /** Which of the modules that were sent, and which of its exports. */
  module: 33,
  kernel: 34,
  frame: 35,
  /** The address of the tiles' bounds. */
  table: 36,
  failed: 37,
  length: 48,
};

/** @typedef {(frame: number, first: number, last: number) => void} Kernel */

/**
 * Returns how many tiles this thread did. A job is read only once one of its tiles is taken,
 * because from then on the main thread cannot post another.
 *
 * @param {Int32Array} board
 * @param {WebAssembly.Memory} memory
 * @param {() => Kernel} findKernel
 * @returns {number}
 */
export function takeTiles(board, memory, findKernel) {
  let done = 0;
  for (let open; (open = Atomics.load(board, BOARD.open)) > 0;) {
    if (Atomics.compareExchange(board, BOARD.open, open, open - 1) !== open) continue;
    try {
      const kernel = findKernel();
      const tile = Atomics.load(board, BOARD.tiles) - open;
      const address = (Atomics.load(board, BOARD.table) >>> 0) + 4 * tile;
      const [first = 0, last = 0] = new Int32Array(memory.buffer, address, 2);
      kernel(Atomics.load(board, BOARD.frame), first, last);
      done++;
    } catch {
      Atomics.store(board, BOARD.failed, 1);
    }
    if (Atomics.sub(board, BOARD.unfinished, 1) === 1) Atomics.notify(board, BOARD.unfinished);
  }
  return done;
}

/** Waking a thread takes about as long as this many looks, so it looks before it sleeps. */
const SPINS = 5000;

/**
 * Returns once a word has another value than `stale`.
 *
 * @param {Int32Array} board
 * @param {number} word
 * @param {number} stale
 * @returns {void}
 */
export function awaitChange(board, word, stale) {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(board, word) !== stale) return;
  Atomics.wait(board, word, stale);
}

/**
 * @param {WebAssembly.Module} module
 * @param {WebAssembly.Memory} memory
 * @returns {Kernel[]} The exports, in their order.
 */
export function instantiate(module, memory) {
  const { pow, sin, cos } = Math;
  const instance = new WebAssembly.Instance(module, { env: { memory }, Math: { pow, sin, cos } });
  return /** @type {Kernel[]} */ (Object.values(instance.exports));
}
