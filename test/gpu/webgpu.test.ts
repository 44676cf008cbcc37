/** What is particular to `webgpu`: the device, its buffers, its limits and its failures. */

import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { countCalls } from "../../bench/gpu/watched-device.js";
import { compile, type Recipe } from "../../src/api/index.js";
import { loadProgram } from "../../src/api/program.js";
import { printStandaloneWgsl } from "../../src/compiler/targets/wgsl/standalone.js";
import { openDevice } from "../../src/runtime/backends/webgpu/adapter.js";
import { USAGE } from "../../src/runtime/backends/webgpu/buffer-pool.js";
import { offsetsOf, countingTo } from "../../src/runtime/columns/shape.js";
import { RECIPES } from "../library/shipped.js";
import { rewardc } from "../support/command.js";
import { Random } from "../support/random.js";
import { expectClose, folderWith, refusal } from "../support/scoring.js";
import { scoreColumns, withoutDeviceNotes, type Columns } from "./backends.js";

/** It has stages over groups, over the batch and on the host, a scan, a shift and logits. */
const RECIPE = `
  input x: step number
  input l: token logits
  param w = 1
  reward r = w * x - previous(x, 0) + mean(entropy(l) per step)
  metric middle = median(total per group)
  metric opening = first(x per batch)
  advantage = whiten(discounted(step_total, 0.9)) + grpo(total)`;

const VOCABULARY = 37;

function ragged(groupCount: number): Columns {
  const random = new Random(groupCount);
  const offsets = (units: number, least: number) =>
    offsetsOf(random.many(units, () => random.whole(least, 4)));
  const groups = offsets(groupCount, 1);
  const steps = offsets(groups.at(-1)!, 0);
  const tokens = offsets(steps.at(-1)!, 0);
  const x = random.many(steps.at(-1)!, () => random.whole(-8, 8) / 4);
  const l = random.many(tokens.at(-1)! * VOCABULARY, () => 3 * random.normal());
  return {
    layout: { groups, steps, tokens, vocabulary: VOCABULARY },
    fill: ({ columns }) => [columns.x.set(x), columns.l.set(l)],
  };
}

/** A real device, which may claim lower limits than it has. */
async function deviceWith(lowered = {}): Promise<GPUDevice> {
  const device = await openDevice();
  onTestFinished(() => device.destroy());
  const limits = new Proxy({}, { get: (_, name) => lowered[name] ?? real[name] });
  const real = device.limits;
  return Object.defineProperty(device, "limits", { value: limits });
}

async function numbersOf(recipe: Recipe, given: Columns) {
  const { total, advantage, metrics, step_total } = await scoreColumns(recipe, given);
  return { total, advantage, metrics, step_total };
}

test("a thousand calls make no buffer and no pipeline, whatever the params", async () => {
  const device = await deviceWith();
  const recipe = await compile(RECIPE, { backend: "webgpu", device });
  const { layout, fill } = ragged(3);
  const batch = recipe.batch(layout);
  fill(batch);
  const episodes = [{ steps: [{ x: 1, tokens: [{ l: [0, 1] }] }] }];
  const call = async (w: number) => {
    await recipe.score(w % 2 ? batch : episodes, { params: { w }, step: w });
  };
  for (const w of [1, 0]) await call(w);

  device.createComputePipeline = () => expect.unreachable("a pipeline was made again");
  const { newBuffers, dispatches } = await countCalls(device, async () => {
    for (let w = 0; w < 1000; w++) await call(w);
  });
  expect(newBuffers).toBe(0);
  expect(dispatches).toBeGreaterThan(1000);
});

test("calls at the same time do not share their buffers", async () => {
  const [recipe, reference] = [await compile(RECIPE, { backend: "webgpu" }), await compile(RECIPE)];
  const batches = [2, 3, 4, 5, 6, 7].map(ragged);
  const all = (on: Recipe) => Promise.all(batches.map((given) => numbersOf(on, given)));
  expectClose(await all(recipe), await all(reference));
});

describe("beyond the limits of a device", () => {
  test.each([
    ["a binding", { maxStorageBufferBindingSize: 16_384 }],
    ["a buffer", { maxBufferSize: 20_000 }],
    ["a dispatch", { maxComputeWorkgroupsPerDimension: 2 }],
  ])("of %s, a batch is split", async (_, lowered) => {
    const given = ragged(400);
    const scoreOn = async (device: GPUDevice) => {
      const recipe = await compile(RECIPE, { backend: "webgpu", device });
      const expected = await numbersOf(await compile(RECIPE), given);
      return countCalls(device, async () => expectClose(await numbersOf(recipe, given), expected));
    };
    const [split, whole] = [
      await scoreOn(await deviceWith(lowered)),
      await scoreOn(await deviceWith()),
    ];
    expect(split.dispatches).toBeGreaterThan(whole.dispatches + 5);
  });

  test("its real ones too", async () => {
    const device = await deviceWith();
    const names = Array.from({ length: 40 }, (_, at) => `m${at}`);
    const source = `input x: token number reward r = x ${names.map((name, at) => `metric ${name} = x + ${at}`).join(" ")}`;
    const size = Math.ceil(
      Math.min(device.limits.maxStorageBufferBindingSize, 2 ** 28) / 4 / 40 / 500,
    );
    const { total, metrics } = await scoreColumns(
      await compile(source, { backend: "webgpu", device }),
      {
        layout: { tokens: countingTo(1000).map((step) => step * size) },
        fill: ({ columns }) => columns.x.fill(0.5),
      },
    );
    expect(new Set(total)).toEqual(new Set([size / 2]));
    expect(new Set(metrics.m39)).toEqual(new Set([39.5]));
  });

  test("a group that cannot be split is refused", async () => {
    const device = await deviceWith({ maxStorageBufferBindingSize: 4096 });
    const recipe = await compile("input x: step number reward r = x", {
      backend: "webgpu",
      device,
    });
    const { message } = await refusal(() => recipe.batch({ steps: [0, 2, 2000] }));
    expect(message).toMatch(/a group of 1,999 elements needs more than .* MiB[^]*`wasm`/);
  });
});

describe("logits in a GPUBuffer", () => {
  const SOURCE = "input l: token logits reward r = entropy(l) metric second = top2(l)";

  function bufferOf(
    device: GPUDevice,
    logits: Float32Array<ArrayBuffer>,
    usage: number = USAGE.storage,
  ) {
    const buffer = device.createBuffer({
      size: logits.byteLength,
      usage: usage | USAGE.copyTarget,
    });
    device.queue.writeBuffer(buffer, 0, logits);
    return buffer;
  }

  test.each([
    [1, 2, {}],
    [3, 9001, {}],
    [300, 37, { maxStorageBufferBindingSize: 8192 }],
  ])("%i rows of %i are read where they lie", async (rows, vocabulary, lowered) => {
    const device = await deviceWith(lowered);
    const random = new Random(rows);
    const logits = Float32Array.from(random.many(rows * vocabulary, () => 3 * random.normal()));
    const given = (chunk: object): Columns => ({
      layout: { tokens: [0, rows] },
      fill: (batch) => batch.addLogits("l", 0, chunk, vocabulary),
    });
    expectClose(
      await numbersOf(
        await compile(SOURCE, { backend: "webgpu", device }),
        given(bufferOf(device, logits)),
      ),
      await numbersOf(await compile(SOURCE), given(logits)),
    );
  });

  test("one that cannot be used is refused, and the batch goes on working", async () => {
    const [device, other] = [await deviceWith(), await deviceWith()];
    const recipe = await compile(SOURCE, { backend: "webgpu", device });
    const batch = recipe.batch({ tokens: [0, 1] });
    const add = (buffer: GPUBuffer) => batch.addLogits("l", 0, buffer, 4);
    const even = new Float32Array(4);
    expect((await refusal(add(bufferOf(device, even, 0)))).message).toContain("STORAGE");
    expect((await refusal(add(bufferOf(other, even)))).message).toContain("the GPU refused");
    await add(bufferOf(device, even));
    expect((await recipe.score(batch)).total[0]).toBeCloseTo(Math.log(4), 6);
  });
});

describe("what is missing or lost is an error that says what to do", () => {
  const scoreWith = (env: object) => {
    const cwd = folderWith({ "a.reward": "reward r = 1", "a.jsonl": "{}" });
    const call = ["score", "a.reward", "a.jsonl", "--backend", "webgpu"];
    const { status, stdout, stderr } = rewardc(call, { cwd, env: { ...process.env, ...env } });
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).not.toMatch(/\.js:\d/);
    return withoutDeviceNotes(stderr);
  };

  test("the package", () => {
    expect(scoreWith({ NODE_PATH: "" })).toMatch(
      /^error\[backend\].*not installed[^]*npm install webgpu/,
    );
  });

  test("the adapter", () => {
    const none = folderWith();
    expect(scoreWith({ VK_DRIVER_FILES: none })).toMatch(
      /error\[backend\].*finds no GPU[^]*driver/,
    );
  });

  test.each(["between calls", "during a call"])("the device, %s", async (when) => {
    const device = await deviceWith();
    const recipe = await compile(RECIPE, { backend: "webgpu", device });
    await scoreColumns(recipe, ragged(2));
    if (when === "between calls") device.destroy();
    else device.queue.submit = () => void device.destroy();
    const { message } = await refusal(scoreColumns(recipe, ragged(2)));
    expect(message).toMatch(/device was lost[^]*compile the recipe again/);
  });

  test.each([
    [{ backend: "webgpu", device: "cuda:0" }, "should be a GPUDevice"],
    [{ device: {} }, "only for the `webgpu` back end"],
  ])("the options %j", async (options, words) => {
    expect((await refusal(compile("reward r = 1", options as never))).message).toContain(words);
  });
});

test("what is finite only in 64 bits says so", async () => {
  const recipe = await compile("input x: episode number reward r = x * x", { backend: "webgpu" });
  expect((await refusal(recipe.score([{ x: 1e30 }]))).message).toMatch(
    /in 64 bits it is 1[.0-9]*e\+60/,
  );
});

test("the written shaders of every shipped recipe are valid, with any text in the recipe", async () => {
  const device = await deviceWith();
  const odd = 'input t: episode text reward r = chars(replace(t, "\u2028 */ \u0085 }", ""))';
  const paths = RECIPES.map((name) => `recipes/${name}.reward`);
  const sources = paths.map((path) => ({ path, text: readFileSync(path, "utf8") }));
  for (const source of [...sources, { path: "odd.reward", text: odd }]) {
    const code = printStandaloneWgsl(loadProgram(source));
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    expect(
      messages.map(({ message }) => message),
      source.path,
    ).toEqual([]);
  }
});
