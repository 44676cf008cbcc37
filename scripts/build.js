/**
 * Bundles the package into `dist/lib`. Chevrotain is bundled too: loaded as its 650 files, it
 * would take longer than all else that a small `rewardc score` does. So is TensorFlow.js, whose
 * packages are 83 MB, of which a search loads 2.
 */

import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { build } from "esbuild";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

/**
 * TensorFlow.js keeps its engine in a global. The bundled copy gets one of its own, so a search never
 * touches the back end of a caller who uses tfjs too. It fetches nothing.
 */
const privateTfjs = {
  name: "private-tfjs",
  setup(bundler) {
    // Its manifest denies that loading it registers the back end.
    bundler.onResolve({ filter: /^@tensorflow\/tfjs-backend-cpu$/ }, ({ path }) => ({
      path: createRequire(import.meta.url).resolve(path),
      sideEffects: true,
    }));
    bundler.onLoad({ filter: /tf-(?:core|layers)\.node\.js$/ }, ({ path }) => ({
      contents: `const global = (globalThis[Symbol.for("rewardc.tfjs")] ??= {}), window = undefined;
        ${path.includes("tf-core") ? "const require = process.getBuiltinModule;" : ""}
        ${readFileSync(path, "utf8")}`,
    }));
  },
};

rmSync("dist/lib", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: {
    index: "src/api/index.ts",
    cli: "src/cli/main.ts",
    prettier: "src/api/prettier.ts",
    tfjs: "src/api/tfjs.ts",
    train: "src/trainer/index.ts",
    search: "src/search/index.ts",
    trial: "src/search/trial/main.ts",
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
  plugins: [privateTfjs],
  metafile: true,
  logLevel: "warning",
});
chmodSync("dist/lib/cli.js", 0o755);

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((found) => /^licen[cs]e/i.test(found));
  const inReadme = () => /^licen[cs]e\b[^]*/im.exec(readFileSync(`${folder}/README.md`, "utf8"));
  const text = file ? readFileSync(`${folder}/${file}`, "utf8") : inReadme()?.[0];
  return `${name} ${version}, under ${license}\n\n${text ?? "Its terms stand elsewhere in this file."}`;
});
writeFileSync("dist/lib/BUNDLED_LICENSES.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
