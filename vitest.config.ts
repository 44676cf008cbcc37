import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  // As its 650 files, chevrotain would take each test file longer to load than to run.
  resolve: { alias: { chevrotain: resolve("node_modules/chevrotain/lib/chevrotain.mjs") } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // vitest would leave one core idle, which is half of a small machine.
    maxWorkers: availableParallelism(),
    projects: [
      {
        extends: true,
        test: {
          name: "core",
          include: ["test/**/*.test.ts"],
          exclude: ["test/{browser,data,gpu,package,python,ray,trainers,workers}/**"],
        },
      },
      { extends: true, test: { name: "browser", include: ["test/browser/*.test.ts"] } },
      { extends: true, test: { name: "data", include: ["test/data/*.test.ts"] } },
      {
        extends: true,
        test: { name: "gpu", include: ["test/gpu/*.test.ts"], env: { TF_CPP_MIN_LOG_LEVEL: "2" } },
      },
      { extends: true, test: { name: "python", include: ["test/python/*.test.ts"] } },
      {
        extends: true,
        test: { name: "ray", testTimeout: 300_000, include: ["test/ray/*.test.ts"] },
      },
      {
        extends: true,
        test: { name: "workers", testTimeout: 600_000, include: ["test/workers/*.test.ts"] },
      },
      {
        extends: true,
        test: { name: "trainers", testTimeout: 600_000, include: ["test/trainers/*.test.ts"] },
      },
      {
        extends: true,
        test: { name: "package", testTimeout: 600_000, include: ["test/package/*.test.ts"] },
      },
    ],
  },
});
