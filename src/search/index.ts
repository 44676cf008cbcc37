/** `rewardc/search`. Whatever stands here has to keep working for good. */

export type { Candidate } from "./candidates.js";
export type { SearchOptions } from "./options.js";
export { search } from "./search.js";
export type { Summary } from "./summary.js";
