/** `npm run study:search`: runs the searches, and rewrites the tables of `docs/results/search.md`. */

import { rewriteTables } from "../markdown.js";
import { runSearches } from "./arms.js";
import { fewTrialsTable, gatesTable, populationTable, strategiesTable } from "./tables.js";

const searches = await runSearches();
await rewriteTables("docs/results/search.md", [
  await strategiesTable(searches),
  await fewTrialsTable(searches),
  await populationTable(searches),
  await gatesTable(searches),
]);
