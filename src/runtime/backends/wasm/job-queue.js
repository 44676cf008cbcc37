/**
 * A lock-free queue in a few shared words, which holds the tiles of one job at a time. A job is a
 * kernel and a table of tiles. Each thread, the main one too, claims tiles until none is left. So
 * no thread waits for another to start, and a job finishes even if no worker ever starts.
 *
 * This file and the worker are JavaScript so that a thread can load them with no build.
 */

/** The index of each word of the queue. The two contended words have a cache line each. */
export const QUEUE = {
  /** The number of unclaimed tiles. Idle workers wait on this word. */
  open: 0,
  /** The number of unfinished tiles. The main thread waits on this word. */
  unfinished: 16,
  tiles: 32,
  /** The serial number of the job's module. `kernel` is an index into that module's exports. */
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
 * Claims and runs tiles until none is left, and returns how many this thread ran. The job is read
 * only after a tile is claimed, because from then on the main thread cannot post another job.
 *
 * @param {Int32Array} jobQueue
 * @param {WebAssembly.Memory} memory
 * @param {() => Kernel} findKernel
 * @returns {number}
 */
export function runTiles(jobQueue, memory, findKernel) {
  let done = 0;
  for (let open; (open = Atomics.load(jobQueue, QUEUE.open)) > 0;) {
    if (Atomics.compareExchange(jobQueue, QUEUE.open, open, open - 1) !== open) continue;
    try {
      const kernel = findKernel();
      const tile = Atomics.load(jobQueue, QUEUE.tiles) - open;
      const address = (Atomics.load(jobQueue, QUEUE.table) >>> 0) + 4 * tile;
      const [first = 0, last = 0] = new Int32Array(memory.buffer, address, 2);
      kernel(Atomics.load(jobQueue, QUEUE.frame), first, last);
      done++;
    } catch {
      Atomics.store(jobQueue, QUEUE.failed, 1);
    }
    if (Atomics.sub(jobQueue, QUEUE.unfinished, 1) === 1) {
      Atomics.notify(jobQueue, QUEUE.unfinished);
    }
  }
  return done;
}

/** Waking a thread takes about as long as this many polls, so a thread spins before it sleeps. */
const SPINS = 5000;

/**
 * Spins and then sleeps until a word differs from `stale`.
 *
 * @param {Int32Array} jobQueue
 * @param {number} word
 * @param {number} stale
 * @returns {void}
 */
export function awaitChange(jobQueue, word, stale) {
  for (let spin = 0; spin < SPINS; spin++) if (Atomics.load(jobQueue, word) !== stale) return;
  Atomics.wait(jobQueue, word, stale);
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
