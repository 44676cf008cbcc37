import { MessageChannel, Worker, type MessagePort } from "node:worker_threads";
import { awaitChange, QUEUE, runTiles, type Kernel } from "./job-queue.js";

/**
 * A kernel to run: export number `index` of `module`. `kernel` is the main thread's instance of it.
 */
export interface Job {
  readonly module: WebAssembly.Module;
  readonly index: number;
  readonly kernel: Kernel;
  readonly frame: number;
}

/** The worker threads that share one memory. They do not keep the process alive. */
export class WorkerPool {
  /** How many tiles the workers have done, as opposed to the main thread. */
  static tilesDoneByWorkers = 0;

  private readonly jobQueue = new Int32Array(new SharedArrayBuffer(4 * QUEUE.length));
  private readonly workers: { thread: Worker; modules: MessagePort }[] = [];
  private sentModule: WebAssembly.Module | undefined;
  private serial = 0;

  constructor(private readonly memory: WebAssembly.Memory) {}

  /**
   * Runs a job on up to `threads` threads. `tiles` holds the tiles' bounds, in the shared memory.
   */
  run(job: Job, tiles: Int32Array, threads: number): void {
    const { jobQueue } = this;
    const count = tiles.length - 1;
    this.grow(Math.min(threads, count) - 1);
    this.send(job.module);

    jobQueue[QUEUE.tiles] = count;
    jobQueue[QUEUE.module] = this.serial;
    jobQueue[QUEUE.kernel] = job.index;
    jobQueue[QUEUE.frame] = job.frame;
    jobQueue[QUEUE.table] = tiles.byteOffset;
    Atomics.store(jobQueue, QUEUE.unfinished, count);
    Atomics.store(jobQueue, QUEUE.open, count);
    Atomics.notify(jobQueue, QUEUE.open, threads - 1);

    WorkerPool.tilesDoneByWorkers += count - runTiles(jobQueue, this.memory, () => job.kernel);
    for (let left; (left = Atomics.load(jobQueue, QUEUE.unfinished)) > 0;) {
      awaitChange(jobQueue, QUEUE.unfinished, left);
    }
    if (Atomics.exchange(jobQueue, QUEUE.failed, 0)) throw new Error("A kernel failed.");
  }

  terminate(): void {
    for (const { thread } of this.workers.splice(0)) void thread.terminate();
  }

  private grow(size: number): void {
    while (this.workers.length < size) {
      const { port1, port2 } = new MessageChannel();
      const thread = new Worker(new URL("./worker.js", import.meta.url), {
        workerData: { jobQueue: this.jobQueue, memory: this.memory, modules: port2 },
        transferList: [port2],
        execArgv: [],
        resourceLimits: { maxYoungGenerationSizeMb: 1 },
      });
      thread.unref();
      // If a worker fails, the other threads take its tiles.
      thread.on("error", ({ message }) =>
        process.emitWarning(`A worker thread failed: ${message}`),
      );
      this.workers.push({ thread, modules: port1 });
      this.sentModule = undefined;
    }
  }

  private send(module: WebAssembly.Module): void {
    if (module === this.sentModule) return;
    this.sentModule = module;
    this.serial++;
    for (const { modules } of this.workers) modules.postMessage({ serial: this.serial, module });
  }
}
