import { refuse } from "../../../base/diagnostic.js";
import { MAX_PAGES } from "../../../compiler/targets/wasm/encode.js";
import { PADDING } from "../../../compiler/targets/wasm/frame.js";
import { instantiate, type Kernel } from "./board.js";
import { Crew } from "./crew.js";

const PAGE = 65_536;
const CACHE_LINE = 64;
/** The last page stays unused, so that no address wraps around. */
const CAPACITY = (MAX_PAGES - 1) * PAGE;
const MAX_IDLE = 8;

interface ArrayType<Array> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Array;
  readonly BYTES_PER_ELEMENT: number;
}

/** Workers hold on to their memory, so they have to go when its arena does. */
const abandoned = new FinalizationRegistry<Crew>((crew) => crew.dismiss());

/**
 * A shared memory that serves one batch at a time. A memory cannot shrink, and V8 is in no hurry to
 * collect one, so a finished batch hands its arena to the next, with its threads and instances.
 */
export class Arena {
  private static readonly idle: Arena[] = [];

  private readonly memory = new WebAssembly.Memory({
    initial: 1,
    maximum: MAX_PAGES,
    shared: true,
  });
  private readonly instances = new WeakMap<WebAssembly.Module, Kernel[]>();
  private used = 0;
  private hired: Crew | undefined;

  static take(): Arena {
    try {
      return Arena.idle.pop() ?? new Arena();
    } catch {
      refuse(
        "backend",
        "the wasm back end cannot reserve the 10 GiB of address space that it needs",
        {
          hint: "dispose of batches that are done, lift `ulimit -v`, or use the `reference` back end",
        },
      );
    }
  }

  /** Made on demand, because the registry delays the collection of a memory that has one. */
  get crew(): Crew {
    if (!this.hired) {
      this.hired = new Crew(this.memory);
      abandoned.register(this, this.hired);
    }
    return this.hired;
  }

  release(): void {
    this.used = 0;
    if (Arena.idle.length < MAX_IDLE) Arena.idle.push(this);
    else this.hired?.dismiss();
  }

  /** An array whose `byteOffset` is its address. It stays valid as the memory grows. */
  allocate<Array>(type: ArrayType<Array>, length: number): Array {
    const address = Math.ceil((this.used + PADDING) / CACHE_LINE) * CACHE_LINE;
    const end = address + length * type.BYTES_PER_ELEMENT + PADDING;
    if (end > CAPACITY) {
      refuse("limit", "this batch does not fit in the 4 GiB of the wasm back end", {
        hint: "score fewer episodes at a time, or hand logits over in chunks with `addLogits`",
      });
    }
    // Growing is slow and untouched pages cost nothing, so the memory at least doubles.
    const pages = this.memory.buffer.byteLength / PAGE;
    const needed = Math.ceil(end / PAGE);
    if (needed > pages) this.memory.grow(Math.min(Math.max(needed, 2 * pages), MAX_PAGES) - pages);
    this.used = end;
    return new type(this.memory.buffer, address, length);
  }

  copyOf(offsets: Int32Array): Int32Array {
    const copy = this.allocate(Int32Array, offsets.length);
    copy.set(offsets);
    return copy;
  }

  kernelsOf(module: WebAssembly.Module): Kernel[] {
    if (!this.instances.has(module)) this.instances.set(module, instantiate(module, this.memory));
    return this.instances.get(module)!;
  }
}
