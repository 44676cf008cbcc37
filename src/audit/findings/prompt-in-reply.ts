import { MARKS } from "../observer.js";
import { countOf, topOf } from "../statistics.js";
import { namesOf, someOf, type Rule } from "./finding.js";

/** A model may repeat a question now and then. A logger does it always. */
const MOST_ECHOES = 0.5;

export const promptInReply: Rule = ({ count, marks, terms, replyFields }) => {
  const holds = (at: number): boolean => (marks[at]! & MARKS.holdsPrompt) > 0;
  const readers = terms.filter(({ reads }) => replyFields.some((field) => reads.has(field)));
  const found = countOf(count, holds);
  if (readers.length === 0 || found <= MOST_ECHOES * count) return [];
  return [
    {
      message: `The reply begins with the prompt in ${someOf(found, count, "episode")}, so the prompt is scored too, by ${namesOf(readers)}.`,
      hint: "a tag or an example in the prompt then earns reward; score the reply alone",
      terms: readers.map(({ name }) => name),
      cases: [topOf(count, (at) => Number(holds(at)), 2)],
    },
  ];
};
