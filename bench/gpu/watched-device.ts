/** Instruments a `GPUDevice`, by wrapping its methods while some work runs. */

import type { Counts } from "./backend.js";

export const USAGE = { mapRead: 1, copyFrom: 4, copyTo: 8, storage: 128, queryResolve: 512 };

/** Each compute pass takes two timestamps. */
const MAX_TIMESTAMPS = 256;

type BeginPass = GPUCommandEncoder["beginComputePass"];

async function wrappingPasses(
  device: GPUDevice,
  wrap: (begin: BeginPass) => BeginPass,
  work: () => Promise<unknown>,
): Promise<void> {
  const original = device.createCommandEncoder;
  device.createCommandEncoder = (...args) => {
    const encoder = original.apply(device, args);
    encoder.beginComputePass = wrap(encoder.beginComputePass.bind(encoder));
    return encoder;
  };
  await work().finally(() => (device.createCommandEncoder = original));
}

export async function countCalls(device: GPUDevice, work: () => Promise<unknown>): Promise<Counts> {
  const counts = { dispatches: 0, newBuffers: 0 };
  const counting = (begin: BeginPass): BeginPass => {
    return (...args) => {
      const pass = begin(...args);
      const dispatch = pass.dispatchWorkgroups.bind(pass);
      pass.dispatchWorkgroups = (...sizes) => (counts.dispatches++, dispatch(...sizes));
      return pass;
    };
  };
  const original = device.createBuffer;
  device.createBuffer = (descriptor) => (counts.newBuffers++, original.call(device, descriptor));
  await wrappingPasses(device, counting, work).finally(() => (device.createBuffer = original));
  return counts;
}

/** The milliseconds that the work's compute passes take, by the device's own clock. */
export async function timePasses(device: GPUDevice, work: () => Promise<unknown>): Promise<number> {
  const querySet = device.createQuerySet({ type: "timestamp", count: MAX_TIMESTAMPS });
  let used = 0;
  const stamping = (begin: BeginPass): BeginPass => {
    return (descriptor) => {
      const indices = { beginningOfPassWriteIndex: used++, endOfPassWriteIndex: used++ };
      return begin({ ...descriptor, timestampWrites: { querySet, ...indices } });
    };
  };
  await wrappingPasses(device, stamping, work);

  const size = 8 * used;
  const resolved = device.createBuffer({ size, usage: USAGE.queryResolve | USAGE.copyFrom });
  const readable = device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyTo });
  const encoder = device.createCommandEncoder();
  encoder.resolveQuerySet(querySet, 0, used, resolved, 0);
  encoder.copyBufferToBuffer(resolved, 0, readable, 0, size);
  device.queue.submit([encoder.finish()]);
  await readable.mapAsync(USAGE.mapRead);
  const stamps = new BigInt64Array(readable.getMappedRange());
  const nanoseconds = stamps.reduce((sum, stamp, at) => (at % 2 ? sum + stamp : sum - stamp), 0n);
  for (const resource of [querySet, resolved, readable]) resource.destroy();
  return Number(nanoseconds) / 1e6;
}
