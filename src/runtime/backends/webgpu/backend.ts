import { refuse } from "../../../base/diagnostic.js";
import { isObject, show } from "../../../base/json.js";
import { GPU } from "../../../compiler/plan/machine.js";
import { plan as makePlan, type KernelStage } from "../../../compiler/plan/plan.js";
import { kernelName } from "../../../compiler/targets/manifest.js";
import { printWgsl } from "../../../compiler/targets/wgsl/module.js";
import type { Backend } from "../backend.js";
import { openDevice } from "./adapter.js";
import { Gpu } from "./gpu.js";
import { LogitsKernel } from "./logits.js";
import { WebgpuWorkspace, type Compiled } from "./workspace.js";

type Shared = Pick<Compiled, "gpu" | "logits" | "layout">;

/** What all recipes on one device share. */
const shared = new WeakMap<object, Shared>();

/** The device of all recipes that bring none, until it is lost. */
let common: Promise<Shared> | undefined;

export async function webgpuBackend(device: object | undefined): Promise<Backend> {
  const { gpu, logits, layout } = device === undefined ? await commonDevice() : sharedBy(device);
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

async function commonDevice(): Promise<Shared> {
  const unlessLost = (known: Shared): Shared | Promise<Shared> =>
    known.gpu.isLost ? open() : known;
  const open = async (): Promise<Shared> => sharedBy(await openDevice());
  return (common = common ? common.then(unlessLost, open) : open());
}

function sharedBy(device: object): Shared {
  if (!isObject(device) || typeof device.createComputePipeline !== "function") {
    refuse("usage", `\`device\` is ${show(device)}, but should be a GPUDevice`);
  }
  if (!shared.has(device)) {
    const gpu = new Gpu(device as unknown as GPUDevice);
    const layout = gpu.layoutOf("read", "write", "write");
    shared.set(device, { gpu, layout, logits: new LogitsKernel(gpu) });
  }
  return shared.get(device)!;
}
