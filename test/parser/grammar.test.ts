import { expect, test } from "vitest";
import { ebnf } from "../../scripts/ebnf.js";

test("the published EBNF is the parser's", async () => {
  await expect(ebnf()).toMatchFileSnapshot("../../grammar/reward.ebnf");
});
