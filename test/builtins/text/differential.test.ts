import fc from "fast-check";
import { RE2JS } from "re2js";
import { expect, test } from "vitest";
import { buildPattern, compilePattern, type Pattern } from "../../../src/builtins/regex/pattern.js";
import { patterns, texts } from "./arbitraries.js";

interface Results {
  matches: boolean;
  count: number;
  extract: string;
  findAll: string[];
  replace: string;
}

function results(pattern: Pattern, text: string): Results {
  return {
    matches: pattern.matches(text),
    count: pattern.count(text),
    extract: pattern.extract(text),
    findAll: pattern.findAll(text),
    replace: pattern.replace(text, "<>"),
  };
}

function resultsOfRe2js(source: string, text: string): Results {
  const matcher = RE2JS.compile(source, RE2JS.DOTALL).matcher(text);
  const group = Math.min(matcher.groupCount(), 1);
  const findAll: string[] = [];
  const kept: string[] = [];
  let matches = false;
  let copied = 0;

  while (matcher.find()) {
    matches = true;
    if (matcher.start() === matcher.end()) continue;
    findAll.push(matcher.group(group) ?? "");
    kept.push(text.slice(copied, matcher.start()));
    copied = matcher.end();
  }

  return {
    matches,
    count: findAll.length,
    extract: findAll.at(-1) ?? "",
    findAll,
    replace: [...kept, text.slice(copied)].join("<>"),
  };
}

test.each([
  ["with room for every state", compilePattern],
  ["when the automaton keeps filling up", (source: string) => buildPattern(source, 0)],
])("random patterns agree with re2js %s", (_, compile) => {
  const samples = fc.array(texts, { minLength: 4, maxLength: 4 });
  const agree = fc.property(patterns, samples, (source, each) => {
    const pattern = compile(source);
    for (const text of each) {
      expect(results(pattern, text)).toEqual(resultsOfRe2js(source, text));
    }
  });
  fc.assert(agree, { seed: 1, numRuns: 1500 });
});

test("a pattern with more states than fit agrees with re2js", () => {
  const source = "c([ab]{18})a|c";
  const letters = fc.sample(fc.nat(200), { seed: 1, numRuns: 120_000, unbiased: true });
  const text = letters.map((draw) => (draw === 0 ? "c" : "ab"[draw % 2])).join("");

  expect(results(compilePattern(source), text)).toEqual(resultsOfRe2js(source, text));
});
