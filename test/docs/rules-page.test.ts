import { expect, test } from "vitest";
import { rulesPage } from "../../scripts/rules-page.js";

test("the page of rules says what the rules' own files do", async () => {
  await expect(await rulesPage()).toMatchFileSnapshot("../../docs/rules.md");
});
