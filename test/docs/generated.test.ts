/** Pages that are printed from the source. `npm run generate` writes them anew. */

import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { builtinsPage } from "../../scripts/builtins-page.js";
import { errorsPage } from "../../scripts/errors-page.js";
import { rulesPage } from "../../scripts/rules-page.js";

test.each([
  ["docs/reference/rules.md", rulesPage],
  ["docs/reference/errors.md", errorsPage],
  ["docs/reference/builtins.md", builtinsPage],
])("%s says what the source does", async (filepath, print) => {
  const page = await format(print(), { ...(await resolveConfig(filepath)), filepath });
  await expect(page).toMatchFileSnapshot(`../../${filepath}`);
});
