/** `rewardc/search`. Everything exported here is public API, and must stay compatible. */

export type { Candidate } from "./candidates.js";
export type { SearchOptions } from "./options.js";
export { search } from "./search.js";
export type { Summary } from "./summary.js";
