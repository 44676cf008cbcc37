/** Decodes number and text literals. An invalid literal is reported, and parsing continues. */

import { error, type Diagnostic } from "../base/diagnostic.js";
import { textOf, type Span } from "../base/source.js";
import { quote } from "../base/wording.js";

export function readNumber(span: Span, diagnostics: Diagnostic[]): number {
  const value = Number(textOf(span).replaceAll("_", ""));
  if (value === Infinity) {
    diagnostics.push(error("syntax", "this number is too large for 64 bits", { span }));
  }
  return value;
}

const ESCAPES: Readonly<Record<string, string>> = {
  '"': '"',
  "\\": "\\",
  "/": "/",
  n: "\n",
  r: "\r",
  t: "\t",
};

export function readText(span: Span, diagnostics: Diagnostic[]): string {
  const image = textOf(span);
  if (image.startsWith("r")) return image.slice(2, -1);

  let reported = false;
  const decode = (escape: string, code: string, offset: number): string => {
    if (code.length === 5) return String.fromCharCode(parseInt(code.slice(1), 16));
    if (code in ESCAPES) return ESCAPES[code]!;
    if (!reported) {
      const start = span.start + 1 + offset;
      diagnostics.push(badEscape(escape, { ...span, start, end: start + escape.length }));
    }
    reported = true;
    return escape;
  };
  return image.slice(1, -1).replace(/\\(u[0-9a-fA-F]{4}|.)/gs, decode);
}

function badEscape(escape: string, span: Span): Diagnostic {
  const control = { "\\b": "a backspace", "\\f": "a form feed" }[escape];
  const fault = control ? `would be ${control}, not a backslash` : "is not an escape";
  return error("syntax", `${quote(escape)} ${fault}`, {
    span,
    hint: `double the backslash, or write a raw text: r"${escape}…"`,
  });
}
