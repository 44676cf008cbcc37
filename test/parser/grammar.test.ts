import { expect, test } from "vitest";
import { ebnf } from "../../scripts/ebnf.js";
import { textMateGrammar } from "../../scripts/textmate.js";

test("the published EBNF is the parser's", async () => {
  await expect(ebnf()).toMatchFileSnapshot("../../grammar/reward.ebnf");
});

test("grammar/reward.tmLanguage.json follows the lexer", () =>
  expect(textMateGrammar()).toMatchFileSnapshot("../../grammar/reward.tmLanguage.json"));
