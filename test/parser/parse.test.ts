import { expect, test } from "vitest";
import { positionOf, textOf } from "../../src/base/source.js";
import { parse } from "../../src/parser/parse.js";
import { documentationOf } from "../../src/parser/syntax.js";

const read = (text: string) => parse({ path: "a.reward", text });

function bracketed(expression): string {
  if (expression.kind === "binary") {
    return `(${bracketed(expression.left)} ${expression.operator} ${bracketed(expression.right)})`;
  }
  if (expression.kind === "unary") {
    return `(${expression.operator} ${bracketed(expression.operand)})`;
  }
  return textOf(expression.span);
}

test.each([
  ["a or b and not c == d", "(a or (b and (not (c == d))))"],
  ["a - b - c * d / e", "((a - b) - ((c * d) / e))"],
  ["-a ** -b ** c", "(- (a ** (- (b ** c))))"],
  ["a + f(b, c = 1,) < step.index", "((a + f(b, c = 1,)) < step.index)"],
])("%s groups as %s", (source, expected) => {
  expect(bracketed(read(`let x = ${source}`).tree.declarations[0].value)).toBe(expected);
});

test.each([
  ["20_480", 20480],
  [".5", 0.5],
  ["1e-6", 1e-6],
  [String.raw`"a\n\"\u00e9\\b"`, 'a\n"é\\b'],
  [String.raw`r"\d+ # no comment"`, "\\d+ # no comment"],
  [`r'say "x"'`, 'say "x"'],
])("the literal %s", (source, value) => {
  const { tree, diagnostics } = read(`let x = ${source}`);
  expect(diagnostics).toEqual([]);
  expect(tree.declarations[0].value.value).toBe(value);
});

test("line breaks are plain white space, and keywords are names", () => {
  const { tree, diagnostics } = read("let\nlet\n=\nreward\nreward\nreward = input\n-\ntest use fn");
  expect(diagnostics).toEqual([]);
  expect(tree.declarations.map(({ kind }) => kind)).toEqual(["let", "reward", "use"]);
});

test("keeps every comment, and knows which document a declaration", () => {
  const { tree } = read("# Head.\n\n# One,\n# two.\nlet a = # inside\n 1 # after\nlet b = 2\n#end");
  expect(tree.comments.map(textOf)).toEqual([
    "# Head.",
    "# One,",
    "# two.",
    "# inside",
    "# after",
    "#end",
  ]);
  expect(tree.declarations.map((found) => documentationOf(tree, found))).toEqual(["One, two.", ""]);
});

test("reads test blocks, with their JSON", () => {
  const { tree, diagnostics } = read(`
    allow veto "on purpose"
    test "t" at 60 {
      expect = {"l": [-1e999, 0.5, null, true], "__proto__": {}}
      expect expect.total > 0
    }`);
  expect(diagnostics).toEqual([]);
  const { step, body } = tree.declarations[1];
  expect(step.value).toBe(60);
  expect(body.map(({ kind }) => kind)).toEqual(["episode", "expect"]);
  expect(Object.entries(body[0].episode.value)).toEqual([
    ["l", [-Infinity, 0.5, null, true]],
    ["__proto__", {}],
  ]);
});

test("goes on after an error, and keeps the declarations around it", () => {
  const { tree, diagnostics } = read("let a = 1\nlet b = 2 +\nlet c = 3\nlet d = )\nlet e = 5");
  expect(diagnostics.map(({ span }) => positionOf(span).line)).toEqual([2, 4]);
  expect(tree.declarations.map(({ kind, name }) => `${kind} ${name.value}`)).toEqual([
    "let a",
    "broken b",
    "let c",
    "broken d",
    "let e",
  ]);
});

test("places count code points, after a BOM and with CRLF", () => {
  const { diagnostics } = read('\uFEFFlet a = "😀" $\r\nlet b = 1\r\nlet c = "😀" ?');
  expect(diagnostics.map(({ span }) => positionOf(span))).toEqual([
    { line: 1, column: 13 },
    { line: 3, column: 13 },
  ]);
});
