/** Which TensorFlow.js is used, and what is said when there is none. Each case has its own process. */

import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { findPackage } from "../../src/runtime/backends/optional.js";
import { node, rewardc } from "../support/command.js";
import { folderWith } from "../support/scoring.js";

const NATIVE = "@tensorflow/tfjs-node-gpu";
const SCOPE = dirname(dirname(findPackage(`${NATIVE}/package.json`)!));
const LIBRARY = pathToFileURL(resolve("dist/lib/tfjs.js"));
const FILES = { "r.reward": "input x: episode number reward r = 2 * x", "r.jsonl": '{"x": 3}\n' };
const SCORE = ["score", "r.reward", "r.jsonl", "--backend", "tfjs"];

/** A project that has these packages of `@tensorflow`, and sees no others. */
function projectWith(...packages: string[]) {
  const cwd = folderWith({ ...FILES, "node_modules/@tensorflow/.keep": "" });
  for (const name of packages) {
    symlinkSync(join(SCOPE, name), join(cwd, "node_modules/@tensorflow", name));
  }
  return { cwd, env: { ...process.env, NODE_PATH: "" } };
}

/** Prints a total and the back end that computed it. */
function runAfter(preamble: string, options) {
  const input = `${preamble}
    const { compile } = await import("${LIBRARY}");
    const score = await compile("${FILES["r.reward"]}");
    const { total } = await score({ groups: [0, 1], columns: { x: [3] } });
    console.log(total.dataSync()[0], (await import("@tensorflow/tfjs-core")).getBackend());`;
  return node(["--input-type=module"], { ...options, input });
}

function scoreAfter(preamble: string, options) {
  const { stdout, stderr } = runAfter(preamble, options);
  return stdout || stderr;
}

test("the command prints its rows and nothing else", () => {
  const { stdout, status } = rewardc([...SCORE, "--format", "jsonl"], projectWith("tfjs-node-gpu"));
  expect([status, JSON.parse(stdout).total]).toEqual([0, 6]);
});

test("the command says that it runs on the CPU, and why", () => {
  const project = projectWith("tfjs-node-gpu");
  const env = { ...project.env, CUDA_VISIBLE_DEVICES: "" };
  expect(rewardc(SCORE, { ...project, env }).stderr).toContain(
    "note: tfjs runs on the CPU: CUDA_VISIBLE_DEVICES hides every GPU\n",
  );
});

const nativeWith = (fields: object) =>
  `import tf from "${NATIVE}"; Object.assign(tf.backend(), ${JSON.stringify(fields)});`;

test.each([
  [nativeWith({ isUsingGpuDevice: false }), "the CPU: TensorFlow found no GPU .* CUDA 11.2 .*"],
  [nativeWith({ isUsingGpuDevice: true }), "a GPU: .*"],
  [nativeWith({ isUsingGpuDevice: false, isGPUPackage: false }), "the CPU: .* no GPU support"],
  [`${nativeWith({})} await tf.setBackend("cpu");`, "the CPU: the active tfjs back end is `cpu`"],
])("the library says once where it runs, after %s", (preamble, device) => {
  const project = projectWith("tfjs-node-gpu", "tfjs-core");
  const env = { ...project.env, CUDA_VISIBLE_DEVICES: undefined };
  const { stderr } = runAfter(
    `${preamble} await (await import("${LIBRARY}")).compile("reward r = 1");`,
    {
      ...project,
      env,
    },
  );
  expect(stderr.match(/^note: .*/gm)).toEqual([
    expect.stringMatching(`^note: tfjs runs on ${device}$`),
  ]);
});

test("the native package is loaded, unless the caller has set a back end", () => {
  const project = projectWith("tfjs-node-gpu", "tfjs", "tfjs-core");
  const imported = 'import * as tf from "@tensorflow/tfjs";';
  expect(scoreAfter(imported, project)).toBe("6 tensorflow\n");
  expect(scoreAfter(`${imported} await tf.setBackend("cpu");`, project)).toBe("6 cpu\n");
});

test("the core and one back end are enough", () => {
  const project = projectWith("tfjs-core", "tfjs-backend-wasm");
  expect(scoreAfter('import "@tensorflow/tfjs-backend-wasm";', project)).toBe("6 wasm\n");
});

test("the native package works where Node has dropped the type tests of `util`", () => {
  const preamble =
    'import util from "node:util"; delete util.isNullOrUndefined; delete util.isArray;';
  expect(scoreAfter(preamble, projectWith("tfjs-node-gpu", "tfjs-core"))).toBe("6 tensorflow\n");
});

test.each([[[]], [["tfjs", "tfjs-core"]]])("with only %j, it says what to install", (packages) => {
  const { stdout, stderr, status } = rewardc(SCORE, projectWith(...packages));
  expect([stdout, status === 0]).toEqual(["", false]);
  expect(stderr).toContain(`npm install ${NATIVE}`);
});

test("without its binding, the package is to be rebuilt", () => {
  const project = projectWith("tfjs", "tfjs-core");
  const { cwd } = project;
  for (const name of ["dist", "package.json"]) {
    const copy = join(cwd, "node_modules", NATIVE, name);
    cpSync(join(SCOPE, "tfjs-node-gpu", name), copy, { recursive: true });
  }
  const needs = readdirSync(dirname(SCOPE)).filter((name) => name !== "@tensorflow");
  for (const name of needs) {
    symlinkSync(join(dirname(SCOPE), name), join(cwd, "node_modules", name));
  }

  const { stdout, stderr } = rewardc(SCORE, project);
  expect(stdout).toBe("");
  expect(stderr).toContain("is installed, but does not load");
  expect(stderr).toContain("tfjs_binding.node");
  expect(stderr).toContain(`npm rebuild ${NATIVE}`);
});
