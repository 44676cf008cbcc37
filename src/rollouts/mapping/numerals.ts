/**
 * Parses numbers as spreadsheets write them. The file's other numbers decide what `1,234` and `1.234`
 * mean.
 */

export type DecimalMark = "." | "," | "unknown";

/** How a table spells its decimals. */
export interface Decimals {
  readonly mark: DecimalMark | undefined;
  /** Whether a reference such as `1,5` is one number. Otherwise it may list two. */
  readonly inReferences: boolean;
}

const WITH_POINT = /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const WITH_COMMA = /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?$/i;

const MISSING = /^(?:|nan|[+-]?inf(?:inity)?|none|null|<?na>?|#?n\/a)$/;

export const meansMissing = (text: string): boolean => MISSING.test(text.trim().toLowerCase());

/**
 * Returns the text's value under each decimal mark, or NaN where it is not a number under that
 * mark.
 */
function readings(text: string): Record<"." | ",", number> {
  const bare = text
    .trim()
    .replace("−", "-")
    .replace(/(?<=\d)[\s'’](?=\d{3}(?!\d))/g, "");
  const digits = bare.replace(/\s*%$/, "");
  const valueOf = (numeral: string): number => Number(numeral) / (digits === bare ? 1 : 100);
  return {
    ".": WITH_POINT.test(digits) ? valueOf(digits.replaceAll(",", "")) : NaN,
    ",": WITH_COMMA.test(digits) ? valueOf(digits.replaceAll(".", "").replace(",", ".")) : NaN,
  };
}

/**
 * Returns the number, NaN if the text is not a number, or both readings if it is ambiguous.
 * Programs write a decimal point, so `1.234` is ambiguous only in a file with semicolons.
 */
export function numberIn(text: string, mark: DecimalMark | undefined): number | [number, number] {
  const { ".": point, ",": comma } = readings(text);
  if (Number.isNaN(point) || Number.isNaN(comma) || point === comma) {
    return Number.isNaN(point) ? comma : point;
  }
  if (mark === "." || mark === ",") return mark === "." ? point : comma;
  return mark === undefined && !text.includes(",") ? point : [point, comma];
}

const REFERENCE_COLUMN = /answer|truth|gts|gold|solution|reference|target|label|expected/i;
/** Matches a numeral such as `0,5` or `3,05`, which is much likelier a decimal than a list. */
const UNLIKE_A_LIST = /^\s*(?:-?0,\d+|-?\d+,0\d+)\s*$/;

/**
 * A reference such as `1,2` may be a list, so it does not show decimal commas by itself. Semicolons
 * without any decimal point do, and so do the numbers of the other columns.
 */
export function decimalsOf(
  header: readonly string[],
  rows: readonly (readonly string[])[],
  separator: string,
): Decimals {
  const mark = decimalMarkOf(rows, separator);
  if (mark === "unknown") {
    const needsPoint = (cell: string): boolean => {
      const { ".": point, ",": comma } = readings(cell);
      return !Number.isNaN(point) && Number.isNaN(comma);
    };
    return { mark, inReferences: !rows.some((row) => row.some(needsPoint)) };
  }
  if (mark !== "," || separator === ";") return { mark, inReferences: mark === "," };
  const evidence = rows.map((row) =>
    row.map((cell, at) =>
      REFERENCE_COLUMN.test(header[at] ?? "") && !UNLIKE_A_LIST.test(cell) ? "" : cell,
    ),
  );
  return { mark, inReferences: decimalMarkOf(evidence, separator) === "," };
}

/** Infers the decimal mark from the unambiguous cells of the columns that hold only numbers. */
function decimalMarkOf(
  rows: readonly (readonly string[])[],
  separator: string,
): DecimalMark | undefined {
  const marks = new Set<DecimalMark>();
  for (let column = 0; column < (rows[0]?.length ?? 0); column++) {
    const cells = rows.flatMap((row) =>
      meansMissing(row[column] ?? "") ? [] : readings(row[column]!),
    );
    if (cells.some((cell) => Number.isNaN(cell["."]) && Number.isNaN(cell[","]))) continue;
    if (cells.some((cell) => Number.isNaN(cell["."]))) marks.add(",");
    if (cells.some((cell) => Number.isNaN(cell[","]))) marks.add(".");
  }
  return marks.size === 1 ? [...marks][0] : separator === ";" ? "unknown" : undefined;
}

/** Spells a numeral with a decimal comma, such as `1.234,5`, with a point. Any other text stays. */
export function withDecimalPoint(text: string, mark: DecimalMark | undefined): string {
  const numeral = text.trim();
  const { ".": point, ",": comma } = readings(numeral);
  const isDecimal = /\d,\d/.test(numeral) && !Number.isNaN(comma);
  if (!isDecimal || (mark !== "," && !Number.isNaN(point))) return text;
  return numeral.replaceAll(".", "").replace(",", ".");
}
