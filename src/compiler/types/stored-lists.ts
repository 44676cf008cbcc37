/**
 * Parses a list of texts that a data set has serialized as one text: in JSON, or as Python or NumPy
 * print it.
 */

const QUOTED = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'`;
const SPACE = String.raw`[ \t\r\n]*`;

const OPENING = new RegExp(String.raw`${SPACE}(?:array\()?\[${SPACE}`, "y");
const ITEM = new RegExp(
  String.raw`(?:np\.str_\((${QUOTED})\)|(${QUOTED}))${SPACE}(?:,${SPACE})?`,
  "sy",
);
const CLOSING = new RegExp(String.raw`\](?:(?:,${SPACE}dtype=[\w<>']+)?\))?${SPACE}$`, "y");

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[\\/"'bfnrt])/g;
const CONTROLS: Readonly<Record<string, string>> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** Returns undefined for any other text, such as the interval `[0, 1]`. */
export function listStoredIn(text: string): string[] | undefined {
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match;
  };
  if (!take(OPENING)) return undefined;
  const items: string[] = [];
  for (let item; (item = take(ITEM));) items.push(unquote(item[1] ?? item[2]!));
  return take(CLOSING) ? items : undefined;
}

/** A backslash that does not begin an escape is kept, as in Python. */
function unquote(quoted: string): string {
  return quoted
    .slice(1, -1)
    .replace(ESCAPE, (_, code: string) =>
      code.length > 1
        ? String.fromCodePoint(parseInt(code.slice(1), 16))
        : (CONTROLS[code] ?? code),
    );
}
