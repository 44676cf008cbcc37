/** Finds the TensorFlow.js to compute with, and never takes a back end away from the caller. */

import { createRequire } from "node:module";
import { refuse } from "../../../base/diagnostic.js";
import { reasonOf } from "../../../base/json.js";
import { findPackage } from "../optional.js";
import { announceDevice } from "./device.js";
import type { Tf } from "./library.js";

const NATIVE = "@tensorflow/tfjs-node-gpu";
/** Every package of tfjs loads this file, which has all the ops. */
const CORE = /@tensorflow[\\/]tfjs-core[\\/]dist[\\/]tf-core\.node\.js$/;
const OTHER_WAY = "or set another back end first, with `await tf.setBackend(…)`";

const require = createRequire(import.meta.url);

export async function loadTfjs(): Promise<Tf> {
  const tf = choose(loadedByCaller());
  if (tf.engine().backendNames().includes("tensorflow")) restoreTypeTests();
  await tf.ready();
  announceDevice(tf);
  return tf;
}

/** Loading the native package makes it the active back end, so one that is active goes first. */
function choose(callers: Tf | undefined): Tf {
  if (callers?.getBackend()) return callers;
  const native = findPackage(NATIVE);
  if (native) return loadNative(native);
  if (callers?.engine().backendNames().length) return callers;
  refuse("backend", `the \`tfjs\` back end needs \`${NATIVE}\`, which is not installed`, {
    hint: `run \`npm install ${NATIVE}\`, ${OTHER_WAY}`,
  });
}

/** The very copy that the caller has, wherever the package manager put it. */
function loadedByCaller(): Tf | undefined {
  const path = Object.keys(require.cache).find((loaded) => CORE.test(loaded));
  return path === undefined ? undefined : (require(path) as Tf);
}

function loadNative(path: string): Tf {
  try {
    return require(path) as Tf;
  } catch (thrown) {
    refuse("backend", `\`${NATIVE}\` is installed, but does not load`, {
      notes: [reasonOf(thrown).split("\n")[0]!.trim()],
      hint: `run \`npm rebuild ${NATIVE} --build-addon-from-source\`, ${OTHER_WAY}`,
    });
  }
}

/** The native package calls these two, which newer versions of Node have dropped or warn of. */
function restoreTypeTests(): void {
  const util = require("node:util") as Record<string, unknown>;
  util.isNullOrUndefined = (value: unknown) => value === null || value === undefined;
  util.isArray = Array.isArray;
}
