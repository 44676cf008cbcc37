/**
 * Reports which device TensorFlow.js computes on, since its GPU package may fall back to the CPU.
 */

import type { Tf } from "./library.js";

const CPU_BACKENDS = ["cpu", "wasm"];

let announced: string | undefined;

/** Writes the device to standard error on the first call, and whenever the device changes. */
export function announceDevice(tf: Tf): void {
  const device = describeDevice(tf);
  if (device !== announced) console.error(`note: tfjs runs on ${device}`);
  announced = device;
}

function describeDevice(tf: Tf): string {
  const name = tf.getBackend()!;
  if (name !== "tensorflow") {
    const device = CPU_BACKENDS.includes(name) ? "the CPU" : "its back end's device";
    return `${device}: the active tfjs back end is \`${name}\``;
  }
  const { isUsingGpuDevice, isGPUPackage } = tf.backend();
  if (isUsingGpuDevice) return "a GPU: TensorFlow found a CUDA device";
  if (!isGPUPackage) return "the CPU: `@tensorflow/tfjs-node` is loaded, which has no GPU support";
  if (["", "-1"].some((none) => process.env.CUDA_VISIBLE_DEVICES === none)) {
    return "the CPU: CUDA_VISIBLE_DEVICES hides every GPU";
  }
  return (
    "the CPU: TensorFlow found no GPU that it can use. `@tensorflow/tfjs-node-gpu` needs " +
    "an NVIDIA driver, CUDA 11.2 and cuDNN 8.1"
  );
}
