/** The `webgpu` back end: it compiles a plan to WGSL, with a compute pipeline for each stage. */

import { refuse } from "../../../base/diagnostic.js";
import { isObject, show } from "../../../base/json.js";
import { GPU } from "../../../compiler/plan/machine.js";
import { plan as makePlan } from "../../../compiler/plan/plan.js";
import type { KernelStage } from "../../../compiler/plan/stages.js";
import { kernelName } from "../../../compiler/targets/manifest.js";
import { printWgsl } from "../../../compiler/targets/wgsl/module.js";
import type { Backend } from "../backend.js";
import { openDevice } from "./adapter.js";
import { Gpu } from "./gpu.js";
import { LogitsKernel } from "./logits.js";
import { WebgpuWorkspace, type Compiled } from "./workspace.js";

type DeviceState = Pick<Compiled, "gpu" | "logits" | "layout">;

/** All recipes on one device share its buffer pool, its logits kernel and its bind group layout. */
const deviceStates = new WeakMap<object, DeviceState>();

/** The device for recipes that are compiled without one. It is reopened after it is lost. */
let defaultState: Promise<DeviceState> | undefined;

export async function webgpuBackend(device: object | undefined): Promise<Backend> {
  const { gpu, logits, layout } = device === undefined ? await defaultDevice() : stateOf(device);
  return (program, sources) => {
    const plan = makePlan(program, sources, GPU);
    const { code, frame } = printWgsl(plan);
    let module: GPUShaderModule | undefined;
    const pipelines = new Map<KernelStage, GPUComputePipeline>();
    const pipelineOf = (stage: KernelStage): GPUComputePipeline => {
      if (!pipelines.has(stage)) {
        module ??= gpu.device.createShaderModule({ code });
        pipelines.set(
          stage,
          gpu.pipelineOf(layout, { module, entryPoint: kernelName(plan, stage) }),
        );
      }
      return pipelines.get(stage)!;
    };
    const compiled = { gpu, logits, layout, program, plan, frame, pipelineOf };
    return (shape) => new WebgpuWorkspace(compiled, shape);
  };
}

async function defaultDevice(): Promise<DeviceState> {
  const unlessLost = (state: DeviceState): DeviceState | Promise<DeviceState> =>
    state.gpu.isLost ? open() : state;
  const open = async (): Promise<DeviceState> => stateOf(await openDevice());
  return (defaultState = defaultState ? defaultState.then(unlessLost, open) : open());
}

function stateOf(device: object): DeviceState {
  if (!isObject(device) || typeof device.createComputePipeline !== "function") {
    refuse("usage", `\`device\` is ${show(device)}, but should be a GPUDevice`);
  }
  if (!deviceStates.has(device)) {
    const gpu = new Gpu(device as unknown as GPUDevice);
    const layout = gpu.layoutOf("read", "write", "write");
    deviceStates.set(device, { gpu, layout, logits: new LogitsKernel(gpu) });
  }
  return deviceStates.get(device)!;
}
