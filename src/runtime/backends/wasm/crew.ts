import { MessageChannel, Worker, type MessagePort } from "node:worker_threads";
import { awaitChange, BOARD, takeTiles, type Kernel } from "./board.js";

/** One export of a module, with the copy that runs on the main thread. */
export interface Job {
  readonly module: WebAssembly.Module;
  readonly index: number;
  readonly kernel: Kernel;
  readonly frame: number;
}

/** The worker threads of one memory. They keep no process alive. */
export class Crew {
  /** How many tiles the workers have done, as opposed to the main thread. */
  static tilesDoneByWorkers = 0;

  private readonly board = new Int32Array(new SharedArrayBuffer(4 * BOARD.length));
  private readonly workers: { thread: Worker; modules: MessagePort }[] = [];
  private sent: WebAssembly.Module | undefined;
  private serial = 0;

  constructor(private readonly memory: WebAssembly.Memory) {}

  /** Runs a job over tiles, whose bounds lie in the memory, on up to `threads` threads. */
  run(job: Job, tiles: Int32Array, threads: number): void {
    const { board } = this;
    const count = tiles.length - 1;
    this.hire(Math.min(threads, count) - 1);
    this.send(job.module);

    board[BOARD.tiles] = count;
    board[BOARD.module] = this.serial;
    board[BOARD.kernel] = job.index;
    board[BOARD.frame] = job.frame;
    board[BOARD.table] = tiles.byteOffset;
    Atomics.store(board, BOARD.unfinished, count);
    Atomics.store(board, BOARD.open, count);
    Atomics.notify(board, BOARD.open, threads - 1);

    Crew.tilesDoneByWorkers += count - takeTiles(board, this.memory, () => job.kernel);
    for (let left; (left = Atomics.load(board, BOARD.unfinished)) > 0;) {
      awaitChange(board, BOARD.unfinished, left);
    }
    if (Atomics.exchange(board, BOARD.failed, 0)) throw new Error("A kernel failed.");
  }

  dismiss(): void {
    for (const { thread } of this.workers.splice(0)) void thread.terminate();
  }

  private hire(wanted: number): void {
    while (this.workers.length < wanted) {
      const { port1, port2 } = new MessageChannel();
      const thread = new Worker(new URL("./worker.js", import.meta.url), {
        workerData: { board: this.board, memory: this.memory, modules: port2 },
        transferList: [port2],
        execArgv: [],
        resourceLimits: { maxYoungGenerationSizeMb: 1 },
      });
      thread.unref();
      // The other threads do its share.
      thread.on("error", ({ message }) =>
        process.emitWarning(`A worker thread failed: ${message}`),
      );
      this.workers.push({ thread, modules: port1 });
      this.sent = undefined;
    }
  }

  private send(module: WebAssembly.Module): void {
    if (module === this.sent) return;
    this.sent = module;
    this.serial++;
    for (const { modules } of this.workers) modules.postMessage({ serial: this.serial, module });
  }
}
