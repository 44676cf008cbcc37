import { pathToFileURL } from "node:url";
import { compile } from "rewardc";
import { findPackage } from "../../src/runtime/backends/optional.js";
import { RECIPE, VOCABULARY } from "../logits.js";
import type { GpuBackend, DeviceLogits } from "./backend.js";
import { countCalls, timePasses, USAGE } from "./watched-device.js";

const SOFTWARE = /llvmpipe|lavapipe|swiftshader|basic render|software/i;
const CLOCK = "timestamp-query";

/** This reference keeps Dawn alive. */
let dawn: GPU | undefined;

export async function openWebgpu(): Promise<GpuBackend> {
  // If the back end cannot run, its own error explains why.
  await compile("reward r = 0", { backend: "webgpu" });

  const { create } = await import(pathToFileURL(findPackage("webgpu")!).href);
  dawn ??= create(["disable-dawn-features=timestamp_quantization"]) as GPU;
  const adapter = (await dawn.requestAdapter({ powerPreference: "high-performance" }))!;
  const { info, limits, features } = adapter;
  const requiredLimits: Record<string, number> = {};
  for (const name in limits) {
    if (/^max(Buffer|StorageBufferBinding|Compute)/.test(name)) requiredLimits[name] = limits[name];
  }
  const requiredFeatures = features.has(CLOCK) ? [CLOCK as GPUFeatureName] : [];
  const device = await adapter.requestDevice({ requiredLimits, requiredFeatures });

  const name = `${info.device} (${info.description})`;
  const letters = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, "");
  return {
    options: { backend: "webgpu", device },
    device: name,
    isSoftware: info.isFallbackAdapter || SOFTWARE.test(name),
    runsOn: (card) => letters(name).includes(letters(card)),
    maxBytes: limits.maxBufferSize,
    uploadLogits: (tile, rows) => uploadLogits(device, tile, rows),
    count: (work) => countCalls(device, work),
  };
}

async function uploadLogits(
  device: GPUDevice,
  tile: Float32Array,
  rows: number,
): Promise<DeviceLogits> {
  const size = 4 * rows * VOCABULARY;
  const usage = USAGE.storage | USAGE.copyFrom | USAGE.copyTo;
  const [logits, spare] = [
    device.createBuffer({ size, usage }),
    device.createBuffer({ size, usage }),
  ];
  for (let at = 0; at < size; at += tile.byteLength) {
    device.queue.writeBuffer(logits, at, tile as Float32Array<ArrayBuffer>);
    await device.queue.onSubmittedWorkDone();
  }

  const recipe = await compile(RECIPE, { backend: "webgpu", device });
  const batch = recipe.batch({ tokens: [0, rows] });
  const summarize = (): Promise<void> => batch.addLogits("logits", 0, logits, VOCABULARY);
  const kernel = async (runs: number): Promise<number[]> => {
    const times = [];
    while (times.length < runs) times.push(await timePasses(device, summarize));
    return times;
  };

  return {
    async score() {
      await summarize();
      return Object.values((await recipe.score(batch)).metrics);
    },
    kernel: device.features.has(CLOCK) ? kernel : undefined,
    copy() {
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(logits, 0, spare, 0, size);
      device.queue.submit([encoder.finish()]);
      return device.queue.onSubmittedWorkDone();
    },
    dispose() {
      batch.dispose();
      for (const buffer of [logits, spare]) buffer.destroy();
    },
  };
}
