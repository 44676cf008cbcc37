/** Renders a run's `report.html`. */

import { percent } from "../../base/wording.js";
import { renderPage, type Block, type Chart } from "../../report/page.js";
import type { StepMetrics } from "../metrics.js";
import type { RunConfig } from "./config.js";
import type { Snapshot } from "./folder.js";

type Numbers = Readonly<Record<string, number>>;

function chartsOf(history: readonly StepMetrics[]): Chart[] {
  const across = { label: "step", values: history.map(({ step }) => step) };
  const chart = (title: string, pick: (metrics: StepMetrics) => Numbers): Chart => {
    const picked = history.map((metrics) => new Map(Object.entries(pick(metrics))));
    const labels = [...new Set(picked.flatMap((numbers) => [...numbers.keys()]))];
    const lines = labels.map((label) => ({
      label,
      values: picked.map((numbers) => numbers.get(label) ?? null),
    }));
    return { title, across, lines };
  };
  const dropsEpisodes = history.some(({ kept }) => kept < 1);
  return [
    chart("Success while training", ({ success, kept }) => ({
      success,
      ...(dropsEpisodes && { kept }),
    })),
    chart("Reward for an episode", ({ total, terms }) =>
      Object.keys(terms).length > 1 ? { total, ...terms } : terms,
    ),
    chart("Turns in an episode", ({ length }) => ({ turns: length })),
    chart("Metrics", ({ metrics }) => metrics),
    chart("Share of gradings that are missing", ({ missing }) => missing),
    chart("Losses", ({ losses }) => losses),
  ].filter(({ lines }) => lines.length > 0);
}

export function renderReport(
  name: string,
  config: RunConfig,
  { progress, history, examples }: Omit<Snapshot, "policy">,
  success: Numbers,
): string {
  const columns = (entries: readonly (readonly [string, string | number])[]): Block => ({
    kind: "table",
    rows: [entries.map(([key]) => key), entries.map(([, value]) => String(value))],
  });
  const { policy, seed, params, settings, files } = config;
  const facts = Object.entries({ policy, seed, ...progress, ...settings });
  return renderPage(`${name} in ${config.env}`, [
    {
      heading: "Success with the likeliest actions",
      blocks: [columns(Object.entries(success).map(([split, share]) => [split, percent(share)]))],
    },
    { heading: "Training", blocks: [{ kind: "charts", charts: chartsOf(history) }] },
    {
      heading: "Episodes of the last step",
      blocks: examples.map(({ title, text }, at) => ({
        kind: "text",
        summary: title,
        text,
        isOpen: at === 0,
      })),
    },
    {
      heading: "Setup",
      blocks: [
        columns([...facts, ...Object.entries(params)]),
        ...Object.entries(files).map(([prefix, text]): Block => ({
          kind: "text",
          summary: prefix.slice(0, -1) || name,
          text,
          isOpen: !prefix,
        })),
      ],
    },
  ]);
}
