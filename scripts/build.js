/**
 * Bundles the package into `dist/lib`. Chevrotain is bundled too: loaded as its 650 files, it
 * would take longer than all else that a small `rewardc score` does.
 */

import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

rmSync("dist/lib", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    index: "src/api/index.ts",
    cli: "src/cli/main.ts",
    prettier: "src/api/prettier.ts",
    tfjs: "src/api/tfjs.ts",
    train: "src/trainer/index.ts",
    worker: "src/runtime/wasm/worker.js",
  },
  // As deep as `src/api` and `src/cli`, which find `primitives/` and `package.json` from there.
  outdir: "dist/lib",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: Object.keys(dependencies),
  metafile: true,
  logLevel: "warning",
});
chmodSync("dist/lib/cli.js", 0o755);

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((found) => /^licen[cs]e/i.test(found));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
});
writeFileSync("dist/lib/BUNDLED_LICENSES.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
