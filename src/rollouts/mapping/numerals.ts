/** Numbers as spreadsheets write them. `1,234` and `1.234` mean what the rest of the file says. */

export type DecimalMark = "." | "," | "unknown";

const WITH_POINT = /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const WITH_COMMA = /^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?|,\d+)(?:e[+-]?\d+)?$/i;

const MISSING = /^(?:|nan|[+-]?inf(?:inity)?|none|null|<?na>?|#?n\/a)$/;

export const meansMissing = (text: string): boolean => MISSING.test(text.trim().toLowerCase());

/** What the text is with each mark, or NaN. */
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
 * NaN where the text is no number, and both of its readings where the mark would have to decide.
 * Programs write a point, so only a file with semicolons leaves `1.234` in doubt.
 */
export function numberIn(text: string, mark: DecimalMark | undefined): number | [number, number] {
  const { ".": point, ",": comma } = readings(text);
  if (Number.isNaN(point) || Number.isNaN(comma) || point === comma) {
    return Number.isNaN(point) ? comma : point;
  }
  if (mark === "." || mark === ",") return mark === "." ? point : comma;
  return mark === undefined && !text.includes(",") ? point : [point, comma];
}

/** By the cells that can be read in only one way, in columns that hold nothing but numbers. */
export function decimalMarkOf(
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
