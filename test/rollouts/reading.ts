import { parquetWriteBuffer } from "hyparquet-writer";
import { compile, readRollouts, type ReadOptions } from "../../src/api/index.js";
import { folderWith } from "../support/scoring.js";

export type Files = Record<string, string | Uint8Array>;

/** Every input is a term or a metric, so a misread cell shows in the rows. */
export const RECIPE = `
  input completion: episode text
  input success: episode bool
  input cost: episode number
  input judge: episode number?
  reward outcome = success
  reward price = -cost
  reward length = chars(completion)
  reward judged = default(judge, -1)`;

export const SAMPLE = [
  { group: "a", completion: 'So, "é" it is;\nreally', success: true, cost: 0.25, judge: 1 },
  { group: "a", completion: "1,5", success: false, cost: 1234.5, judge: null },
  { group: "b", completion: "=1+1\t😀", success: false, cost: -2, judge: 0.5 },
  { group: "b", completion: "", success: true, cost: 0, judge: 0 },
];

export const jsonl = (records: object[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join("");

export function csv(
  records: object[],
  {
    separator = ",",
    cell = (value): string => String(value ?? ""),
    title = (name): string => name,
  } = {},
) {
  const quoted = (text: string) =>
    /["\n,;\t|]/.test(text) && /["\n]/.test(text.replaceAll(separator.trim() || separator, '"'))
      ? `"${text.replaceAll('"', '""')}"`
      : text;
  const rows = [
    Object.keys(records[0]).map(title),
    ...records.map((record) => Object.values(record).map(cell)),
  ];
  return rows.map((row) => `${row.map(quoted).join(separator)}\n`).join("");
}

export function parquet(records: object[], options = {}) {
  const columnData = Object.keys(records[0]).map((name) => ({
    name,
    data: records.map((record) => record[name]),
  }));
  return new Uint8Array(parquetWriteBuffer({ columnData, ...options }));
}

/** Scores a folder that holds these files, or some paths within it. */
export async function scoreFiles(
  source: string,
  files: Files,
  { paths = Object.keys(files), ...options }: ReadOptions & { paths?: string[] } = {},
) {
  const [folder, notes] = [folderWith(files), [] as string[]];
  const rollouts = readRollouts(
    paths.map((path) => `${folder}/${path}`),
    { ...options, onNote: (note) => notes.push(note.replaceAll(`${folder}/`, "")) },
  );
  const scores = await (await compile(source)).score(rollouts);
  return { rows: scores.rows(), totals: [...scores.total], notes };
}
