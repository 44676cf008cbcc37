/** `npm run study:search`: runs the searches, and rewrites the tables of `docs/search-results.md`. */

import { rewrite } from "../writing.js";
import { runSearches } from "./arms.js";
import { gatesTable, strategiesTable } from "./tables.js";

const searches = await runSearches();
await rewrite("docs/search-results.md", [
  await strategiesTable(searches),
  await gatesTable(searches),
]);
