/** One HTML file that needs no network. It knows nothing of what it shows, and all of that stays text. */

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

export interface Chart {
  readonly title: string;
  readonly across: { readonly label: string; readonly values: readonly number[] };
  readonly lines: readonly {
    readonly label: string;
    readonly values: readonly (number | null)[];
  }[];
}

export type Block =
  | { readonly kind: "charts"; readonly charts: readonly Chart[] }
  | { readonly kind: "table"; readonly rows: readonly (readonly string[])[] }
  | {
      readonly kind: "text";
      readonly summary: string;
      readonly text: string;
      readonly isOpen?: boolean;
    };

export interface Section {
  readonly heading: string;
  readonly blocks: readonly Block[];
}

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; color: #222; background: #fff }
h2 { margin-top: 2rem; border-bottom: 1px solid #ddd }
table { display: block; overflow-x: auto }
th, td { text-align: left; padding: 0.1rem 1.5rem 0.1rem 0 }
pre { background: #f6f6f4; padding: 0.75rem; overflow-x: auto; font-size: 13px }
summary { cursor: pointer }
.charts { display: grid; gap: 1.5rem; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)) }
.charts > div { min-width: 0 }`;

/** The colours are Okabe and Ito's, which colour-blind readers tell apart. */
const DRAWING = `
const colours = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
for (const holder of document.querySelectorAll("[data-chart]")) {
  const { title, across, lines } = JSON.parse(holder.dataset.chart);
  const size = () => ({ width: holder.clientWidth, height: 260 });
  const series = lines.map(({ label }, at) => ({ label, stroke: colours[at % colours.length], width: 1.5 }));
  const plot = new uPlot(
    { title, ...size(), scales: { x: { time: false } }, series: [{ label: across.label }, ...series] },
    [across, ...lines].map(({ values }) => values),
    holder,
  );
  addEventListener("resize", () => plot.setSize(size()));
}`;

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function renderBlock(block: Block): string {
  switch (block.kind) {
    case "charts": {
      const holders = block.charts.map(
        (chart) => `<div data-chart="${escaped(JSON.stringify(chart))}"></div>`,
      );
      return `<div class="charts">${holders.join("\n")}</div>`;
    }
    case "table": {
      const cell = (text: string, row: number): string =>
        row === 0 ? `<th>${escaped(text)}</th>` : `<td>${escaped(text)}</td>`;
      const rows = block.rows.map(
        (cells, row) => `<tr>${cells.map((text) => cell(text, row)).join("")}</tr>`,
      );
      return `<table>${rows.join("\n")}</table>`;
    }
    case "text":
      return `<details${block.isOpen ? " open" : ""}><summary>${escaped(block.summary)}</summary><pre>${escaped(block.text)}</pre></details>`;
  }
}

export function renderPage(title: string, sections: readonly Section[]): string {
  const fromUplot = (file: string): string =>
    readFileSync(createRequire(import.meta.url).resolve(`uplot/dist/${file}`), "utf8");
  const body = sections.flatMap(({ heading, blocks }) => [
    `<h2>${escaped(heading)}</h2>`,
    ...blocks.map(renderBlock),
  ]);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>${escaped(title)}</title>
<style>${fromUplot("uPlot.min.css")}${STYLE}</style>
<h1>${escaped(title)}</h1>
${body.join("\n")}
<script>${fromUplot("uPlot.iife.min.js")}${DRAWING}</script>
</html>
`;
}
