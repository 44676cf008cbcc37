/** Runs the examples that are marked `gpu`, after the files that their page saves. */

import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "vitest";
import { examplesOf, PAGES, runExamples, workFolder } from "../docs/pages.js";
import { withoutDeviceNotes } from "./backends.js";

/** An `import` does not look in `NODE_PATH`, so the packages are put where a user has them. */
function linkOptionalPackages(cwd: string): void {
  const folders = createRequire(import.meta.url).resolve.paths("webgpu")!;
  mkdirSync(join(cwd, "node_modules", "@tensorflow"), { recursive: true });
  for (const name of ["webgpu", "@tensorflow/tfjs-node-gpu"]) {
    const found = folders.map((folder) => join(folder, name)).find(existsSync);
    if (found) symlinkSync(found, join(cwd, "node_modules", name), "junction");
  }
}

test("the GPU examples do what their pages say", async () => {
  for (const page of PAGES) {
    const examples = examplesOf(page).filter(({ needsGpu, file }) => needsGpu || file);
    if (!examples.some(({ needsGpu }) => needsGpu)) continue;
    const cwd = workFolder();
    linkOptionalPackages(cwd);
    await runExamples(examples, cwd, ({ stdout, stderr }) => stdout + withoutDeviceNotes(stderr));
  }
});
