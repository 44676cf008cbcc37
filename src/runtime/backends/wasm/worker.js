/** A worker thread. It never returns to its event loop: it sleeps on the board. */

import { receiveMessageOnPort, workerData } from "node:worker_threads";
import { awaitChange, BOARD, instantiate, takeTiles } from "./board.js";

/**
 * @type {{
 *   board: Int32Array,
 *   memory: WebAssembly.Memory,
 *   modules: import("node:worker_threads").MessagePort,
 * }}
 */
const { board, memory, modules } = workerData;

/** @type {{ serial: number, module?: WebAssembly.Module, kernels?: import("./board.js").Kernel[] }} */
let latest = { serial: -1 };

/** @returns {void} */
function catchUp() {
  for (let received; (received = receiveMessageOnPort(modules));) latest = received.message;
}

/** @returns {import("./board.js").Kernel} */
function findKernel() {
  if (latest.serial !== Atomics.load(board, BOARD.module)) catchUp();
  latest.kernels ??= latest.module && instantiate(latest.module, memory);
  const kernel = latest.kernels?.[Atomics.load(board, BOARD.kernel)];
  if (!kernel) throw new Error("The job's module never came.");
  return kernel;
}

for (;;) {
  takeTiles(board, memory, findKernel);
  catchUp();
  awaitChange(board, BOARD.open, 0);
}
