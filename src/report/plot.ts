/** A curve for a terminal, in block characters. It knows nothing of what it shows. */

const [WIDTH, HEIGHT] = [51, 4];
const BLOCKS = " ▁▂▃▄▅▆▇█";

/** From 0 to `last`, at whole numbers. It is filled from its lowest value, or from 0 if that is lower. */
export function renderPlot(
  valueAt: (place: number) => number,
  last: number,
  label: string,
): string {
  const values = Array.from({ length: WIDTH }, (_, at) =>
    valueAt(Math.round((at * last) / (WIDTH - 1))),
  );
  const finite = values.filter(Number.isFinite);
  const [low, high] = [Math.min(0, ...finite), Math.max(0, ...finite)];
  const [bottom, top] = [low, high].map((end) => String(Number(end.toPrecision(3)))) as [
    string,
    string,
  ];
  const margin = Math.max(bottom.length, top.length);

  const rows = Array.from({ length: HEIGHT }, (_, row) => {
    const cells = values.map((value) => {
      if (!Number.isFinite(value)) return "?";
      const eighths = Math.round((8 * HEIGHT * (value - low)) / (high - low || 1));
      return BLOCKS[Math.min(Math.max(eighths - 8 * (HEIGHT - 1 - row), 0), 8)];
    });
    return `${(row === 0 ? top : "").padStart(margin)} │${cells.join("")}`;
  });
  const ticks =
    "0".padEnd((WIDTH - 1) / 2) + String(last / 2).padEnd((WIDTH - 1) / 2) + String(last);
  const axis = [
    `${bottom.padStart(margin)} └${"─".repeat(WIDTH)} ${label}`,
    " ".repeat(margin + 2) + ticks,
  ];
  return [...rows, ...axis].map((line) => line.trimEnd()).join("\n");
}
