/** What the suites of both GPU back ends share. */

import { expect } from "vitest";
import { compile, type Batch, type Recipe, type Scores } from "../../src/api/index.js";
import type { Layout } from "../../src/runtime/batch/layout.js";
import { expectClose, refusal, score } from "../support/scoring.js";

export const GPU_BACKENDS = ["tfjs", "webgpu"] as const;

export type BackendName = (typeof GPU_BACKENDS)[number] | "reference" | "wasm";

export interface Columns {
  readonly layout: Layout;
  fill(batch: Batch): unknown;
}

export async function scoreColumns(recipe: Recipe, { layout, fill }: Columns): Promise<Scores> {
  const batch = recipe.batch(layout);
  try {
    await fill(batch);
    return await recipe.score(batch);
  } finally {
    batch.dispose();
  }
}

export async function expectReferenceRows(
  backend: BackendName,
  source: string,
  episodes: object[],
) {
  expectClose(
    await score(source, episodes, { backend }),
    await score(source, episodes, { backend: "reference" }),
  );
}

export async function expectReferenceColumns(backend: BackendName, source: string, given: Columns) {
  const columnsOn = async (name: BackendName) => {
    const scores = await scoreColumns(await compile(source, { backend: name }), given);
    const { total, advantage, keep, terms, metrics, step_total } = scores;
    return { total, advantage, keep, terms, metrics, step_total };
  };
  expectClose(await columnsOn(backend), await columnsOn("reference"));
}

/** The whole message, with its excerpt and notes, has to be that of the default back end. */
export async function expectCpuRefusal(
  backend: BackendName,
  source: string,
  work: (recipe: Recipe) => Promise<unknown>,
  rule: string,
) {
  const expected = await refusal(work(await compile(source)));
  expect(expected.diagnostics[0].rule).toBe(rule);
  const actual = await refusal(work(await compile(source, { backend })));
  expect(actual.message).toBe(expected.message);
}

/** Leaves out the note of tfjs's device, and what Dawn writes on meeting some drivers. */
export function withoutDeviceNotes(stderr: string): string {
  return stderr.replace(
    /^(note: tfjs runs on|Warning: maxDynamic\w+ artificially reduced) .*\n/gm,
    "",
  );
}
