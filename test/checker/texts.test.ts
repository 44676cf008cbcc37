import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadProgram } from "../../src/api/program.js";
import { compilePattern } from "../../src/builtins/regex/pattern.js";
import { samplesOf } from "../../src/builtins/regex/samples.js";
import { patternProblem } from "../../src/builtins/regex/syntax.js";
import { Candidate } from "../../src/checker/texts/candidate.js";
import { synthesizeTexts } from "../../src/checker/texts/synthesize.js";
import { reachable } from "../../src/compiler/dag.js";
import type { Node } from "../../src/compiler/graph.js";
import { rootsOf } from "../../src/compiler/program.js";
import { isNumeric, type Cell } from "../../src/compiler/types/type.js";
import { patterns } from "../builtins/text/arbitraries.js";
import { Random } from "../support/random.js";
import { score } from "../support/scoring.js";

type Targets = Record<string, number>;
type Fields = Record<string, Cell>;

const HEADER = `
  use math
  use qa
  use reasoning
  use self_eval
  input completion: episode text
  input t: episode text
  input u: episode text
  input maybe: episode text?
  input a: episode list
  input b: episode list
  input flag: episode bool
  input action: step text
  input verdict: episode text? from judge(t)
  reward nothing = 0
`;
const BLANK = {
  ...{ completion: "", answer: "", answers: [], assessment: "", action: "" },
  ...{ t: "", u: "", maybe: "", verdict: "", a: [], b: [], flag: false },
};

function recipeOf(expressions: string[]): string {
  return HEADER + expressions.map((each, at) => `metric m${at} = ${each}`).join("\n");
}

function nameOf(node: Node): string {
  return node.op === "input" || node.op === "grade" ? node.name : "";
}

function fieldsOf(texts: ReadonlyMap<Node, Cell>): Fields {
  return Object.fromEntries([...texts].map(([node, value]) => [nameOf(node), value]));
}

function signalsOf(roots: Node[]): Node[] {
  return reachable(roots).filter(
    (node) => isNumeric(node) && ["call", "sameText", "overList", "present"].includes(node.op),
  );
}

/** The fields that are synthesized to give each expression its target value. */
function synthesize(targets: Targets, fixed: Fields = {}): Fields {
  const program = loadProgram({ path: "<recipe>", text: recipeOf(Object.keys(targets)) });
  const metrics = [...program.outputs.metrics.values()].map(({ node }) => node);
  const held = reachable(metrics).filter((node) => nameOf(node) in fixed);
  const texts = synthesizeTexts(
    new Map(Object.values(targets).map((wanted, at) => [metrics[at]!, wanted])),
    new Map(held.map((node) => [node, fixed[nameOf(node)] as Cell])),
  );
  return fieldsOf(texts);
}

/** The value of each expression when the fields are scored. */
async function scored(expressions: string[], fields: Fields): Promise<Targets> {
  const [row] = await score(recipeOf(expressions), [{ ...BLANK, ...fields }], {
    backend: "reference",
  });
  return Object.fromEntries(
    expressions.map((each, at) => [each, Number([row!.metrics![`m${at}`]].flat()[0])]),
  );
}

async function expectMet(targets: Targets, fixed: Fields = {}): Promise<void> {
  const fields = { ...synthesize(targets, fixed), ...fixed };
  const near = Object.entries(targets).map(([each, wanted]) => [each, expect.closeTo(wanted, 2)]);
  const shown = JSON.stringify(fields).slice(0, 300);
  expect(await scored(Object.keys(targets), fields), shown).toEqual(Object.fromEntries(near));
}

const CODE = String.raw`extract(t, r"~~~python\n(.*?)~~~")`;

describe("targets are met", () => {
  test.each<Targets>([
    { 'contains(t, "sorry")': 1, 'contains(t, "thanks")': 1, 'contains(t, "no")': 0 },
    { "contains(t, u)": 1, "t == u": 0 },
    { "contains(t, u)": 0, 't != ""': 1, 'u != ""': 1 },
    { 'contains(lower(t), "yes")': 1, 'contains(t, "yes")': 0 },
    { 'contains(lower(t), "yes")': 1, 'contains(t, "NO")': 1 },
    { 'matches(t, "cat|horse")': 1, 'contains(t, "cat")': 0 },
    { 'matches(t, "^Dear")': 1, 'matches(t, "bye$")': 1, 'contains(t, "sorry")': 1 },
    { 'matches(t, "^<a>.*</a>$")': 1, "words(t)": 7, "chars(t)": 40 },
    { 'matches(t, "^[0-9]+$")': 1, "chars(t)": 6 },
    { 'matches(t, "^$")': 0 },
    { 'matches(t, r"\\Bing\\b")': 1, 'matches(t, r"\\p{Han}")': 1 },
    { 'count_matches(t, r"(?m)^- ")': 4, 'count_matches(t, r"\\bwait\\b")': 3 },
    { 'count_matches(t, r"\\d+")': 3, "words(t)": 1 },
    { "chars(t)": 100_000 },
    { "words(t)": 100_000, 'contains(t, "end")': 1 },
    { "words(t)": 3, "chars(t)": 5 },
    { "words(t)": 0, "chars(t)": 5 },
    { "chars(t)": 5, "chars(trim(t))": 2 },
    { "repetition(t, 3)": 0.5 },
    { "repetition(t, 1)": 0.37, 'contains(t, "a b")': 1 },
    { "repetition(t, 2)": 0, "words(t)": 50 },
    { "repetition(t, 3)": 0.25, "words(t)": 102, "chars(t)": 1000 },
    { "default(to_number(t), 0)": -2.5 },
    { "present(to_number(t))": 0, 't != ""': 1 },
    { "default(to_number(boxed(t)), 0)": 1e21, "words(t)": 5 },
    { 'default(to_number(extract(t, r"Score: (\\d+)")), 0)': 7 },
    { "math_equal(t, u)": 1, "t == u": 0 },
    { "math_equal(t, u)": 0, 't != ""': 1, 'u != ""': 1 },
    { [`${CODE} != ""`]: 1, [`contains(${CODE}, "def ")`]: 1, [`chars(${CODE})`]: 30 },
    { 'extract(t, r"#(\\d+)") != ""': 1, 'extract(t, r"#(\\d+)") == u': 1 },
    { 'replace(t, ",", "") == "12"': 1, 'contains(t, ",")': 1 },
    { "size(a)": 3, "size(b)": 4, "overlap(a, b)": 2 },
    { "size(a)": 3, "size(b)": 3, "overlap(a, b)": 0 },
    { 'size(find_all(t, r"\\[(\\d)\\]"))': 3 },
    { 'overlap(find_all(t, r"\\d+"), a)': 2 },
    { "any(t == x for x in a)": 1, 't != ""': 1 },
    { "all(contains(t, x) for x in a)": 0 },
    { "all(contains(t, x) for x in a)": 1, "size(a)": 3 },
    { 'count(contains(x, "ok") for x in a)': 2, "size(a)": 5 },
    { "sum(chars(x) for x in a)": 7 },
    { 'max(words(x) for x in a where contains(x, "?"))': 4 },
    { "present(maybe)": 0, "present(verdict)": 1 },
    { 'default(maybe, "none") == "none"': 1, 'default(verdict, "") == "good"': 1 },
    { 'contains(if flag then t else u, "hi")': 1 },
    { '(if chars(t) > 3 then u else "short") == "long"': 1 },
    { 'last(action per episode) == "stop"': 1 },
    { "self_eval.guidance": -1 },
    { "math.correct": 1, "math.has_box": 1, "math.stepwise": 1, "math.mentions_answer": 1 },
    { "math.correct": 0, "math.has_box": 1, "math.stepwise": 1, "math.mentions_answer": 1 },
    { "math.correct": 1, "math.has_box": 0, "math.mentions_answer": 0 },
    { "qa.exact": 1, "qa.f1": 1 },
    { "qa.exact": 0, "qa.f1": 0.5 },
    { "reasoning.think_format": 1, "math.correct": 1 },
  ])("%j", (targets) => expectMet(targets));

  test.each<[Targets, Fields]>([
    [{ "math.correct": 1, "math.has_box": 1 }, { answer: "\\frac{1}{2}" }],
    [{ "math.correct": 0, "math.mentions_answer": 1 }, { answer: "1" }],
    [{ "qa.exact": 1 }, { answers: ["The Hague"] }],
    [{ "count(contains(t, x) for x in a)": 2 }, { a: ["red", "green", "blue"] }],
    [{ "overlap(a, b)": 1, "size(a)": 2 }, { b: ["p", "q"] }],
    [{ "contains(t, u)": 1 }, { t: "given" }],
  ])("%j, with %j fixed", (targets, fixed) => expectMet(targets, fixed));
});

describe.each(["open_r1", "gdpo", "derl_math", "search_qa"])(
  "all signals of %s at once",
  (name) => {
    const path = `recipes/${name}.reward`;
    const text = readFileSync(path, "utf8");
    const roots = rootsOf(loadProgram({ path, text }));

    test.each([
      "<think>Add.</think><answer>4</answer>",
      "<think>Add.</think><answer>5</answer>",
      "<think>Step 1: add. Step 2: check.</think><answer>\\boxed{4}</answer>",
      "<think></think><answer></answer>",
      "<think>Add.</think> 4",
      "<answer>4 or 5</answer>",
      "<think>Add.",
    ])("earn what %s earns", async (completion) => {
      const original: Fields = { completion, answer: "4", answers: ["4"] };
      const inputs = reachable(roots).filter((node) => node.op === "input");
      const fixed = new Map<Node, Cell>(inputs.map((node) => [node, original[node.name]!]));
      const candidate = new Candidate({ fixed, steps: Infinity, characters: Infinity });
      const targets = signalsOf(roots).map(
        (node) => [node, candidate.valueOf(node) as number] as const,
      );

      const synthesized = fieldsOf(synthesizeTexts(new Map(targets), new Map()));
      const rows = await score(text, [original, { ...BLANK, ...synthesized }], {
        backend: "reference",
      });
      expect(rows[1]!.terms, JSON.stringify(synthesized)).toEqual(rows[0]!.terms);
    });
  },
);

test("texts are short and readable", () => {
  expect(synthesize({ 'contains(t, "a")': 1, 'contains(t, "b")': 1 })).toEqual({ t: "a b" });
  expect(synthesize({ [`${CODE} != ""`]: 1 })).toEqual({ t: "~~~python\nx~~~" });
  expect(synthesize({ "math.correct": 1 })).toEqual({ completion: "1", answer: "1" });
  expect(synthesize({ 'contains(t, "a")': 0 })).toEqual({});
});

test("what is fixed stays, and targets that clash leave the others met", () => {
  expect(synthesize({ 'contains(t, "a")': 1, "chars(u)": 1 }, { t: "b" })).toEqual({
    t: "b",
    u: "x",
  });
  const clashing = { 'contains(t, "ab")': 1, 'contains(t, "a")': 0, 'u == "c"': 1 };
  expect(synthesize(clashing)).toMatchObject({ u: "c" });
});

test("a fixed number picks the branch", () => {
  expect(synthesize({ '(if flag then t else u) == "a"': 1 }, { flag: 0 })).toEqual({ u: "a" });
});

test("a step can differ from the one before, where that is fixed", () => {
  const text = recipeOf(['action == previous(action, "")']);
  const same = loadProgram({ path: "<recipe>", text }).outputs.metrics.get("m0")!.node;
  const [action, previous] = same.operands as [Node, Node];
  expect([...synthesizeTexts(new Map([[same, 0]]), new Map([[previous, ""]]))]).toEqual([
    [action, "x"],
  ]);
});

test("a huge target gets a text of bounded length", () => {
  expect(synthesize({ "chars(t)": 1e300 }).t).toHaveLength(100_000);
  expect(synthesize({ "size(a)": Infinity }).a).toHaveLength(100_000);
});

test("every sample of a pattern matches it", () => {
  const property = fc.property(patterns, (pattern) => {
    fc.pre(patternProblem(pattern) === undefined);
    return samplesOf(pattern).every((sample) => compilePattern(pattern).matches(sample.join("")));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("any targets on any graph give the same texts twice, and no error", () => {
  const PATTERNS = ["a|b", "^$", "(x*)", "\\b", "<(.*?)>", "(?i)(a)?B$", "[^\\s\\S]", "(a){0}b"];
  const VALUES = [0, 1, 1, 2, 7, 0.3, -1, NaN];

  for (let seed = 0; seed < Number(process.env.REWARDC_CASES ?? 150); seed++) {
    const random = new Random(seed);
    const pattern = () => `r"${random.pick(PATTERNS)}"`;
    const list = () => random.pick(["a", "b", `find_all(${text(1)}, ${pattern()})`]);
    const text = (depth = 2): string => {
      if (depth === 0) return random.pick(["t", "u", '"a b"', '""', "default(maybe, t)"]);
      const inner = text(random.whole(0, depth - 1));
      return random.pick([
        `${random.pick(["lower", "trim", "boxed", "final_answer"])}(${inner})`,
        `extract(${inner}, ${pattern()})`,
        `replace(${inner}, ${pattern()}, ${text(0)})`,
        `(if ${random.pick(["flag", "chars(u) > 2"])} then ${inner} else ${text(0)})`,
        `previous(action, ${inner})`,
        inner,
      ]);
    };
    const signal = () =>
      random.pick([
        `${random.pick(["contains", "math_equal"])}(${text()}, ${text()})`,
        `${random.pick(["matches", "count_matches"])}(${text()}, ${pattern()})`,
        `${random.pick(["chars", "words"])}(${text()})`,
        `repetition(${text()}, ${random.whole(1, 3)})`,
        `default(to_number(${text()}), 0)`,
        `${text()} == ${text()}`,
        `size(${list()}) + overlap(${list()}, ${list()})`,
        `${random.pick(["any", "all", "count"])}(contains(${text()}, x) for x in ${list()})`,
        `${random.pick(["sum", "max", "std"])}(chars(x) for x in ${list()} where x != t)`,
        `first(x for x in ${list()}) == ${text()}`,
      ]);

    const source = recipeOf(random.many(random.whole(1, 4), signal));
    const signals = signalsOf(rootsOf(loadProgram({ path: "<recipe>", text: source })));
    const wanted = () => (random.chance(0.01) ? 1e12 : random.pick(VALUES));
    const targets = new Map(signals.map((node) => [node, wanted()]));
    const texts = () => JSON.stringify([...synthesizeTexts(targets, new Map()).values()]);
    expect(texts() === texts(), source).toBe(true);
  }
}, 60_000);
