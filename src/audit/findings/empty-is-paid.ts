import { counted } from "../../base/wording.js";
import type { Term } from "../facts.js";
import { MARKS } from "../observer.js";
import { countOf, topOf } from "../statistics.js";
import { namesOf, type Rule } from "./finding.js";

export const emptyIsPaid: Rule = ({ count, marks, terms, replyFields }) => {
  const kinds = [
    {
      mark: MARKS.emptyReply,
      fields: replyFields,
      words: "whose reply is empty, or ends in empty tags or an empty box",
      hint: "ask for something inside the tags, or pay that term only where the answer is there",
    },
    {
      mark: MARKS.emptyAnswer,
      fields: ["answer"],
      words: "whose reference `answer` is empty",
      hint: "every text contains the empty one; mend those tasks, or test that `answer` is not empty",
    },
  ];
  return kinds.flatMap(({ mark, fields, words, hint }) => {
    const paysFully = ({ values, range }: Term, at: number): boolean =>
      (marks[at]! & mark) > 0 && range.high > 0 && values[at] === range.high;
    const culprits = terms.filter(
      (term) =>
        fields.some((field) => term.reads.has(field)) &&
        countOf(count, (at) => paysFully(term, at)) > 0,
    );
    if (culprits.length === 0) return [];
    const isPaid = (at: number): boolean => culprits.some((term) => paysFully(term, at));
    return {
      message: `Full marks in ${namesOf(culprits)} go to ${counted(countOf(count, isPaid), "episode")} ${words}.`,
      hint,
      terms: culprits.map(({ name }) => name),
      cases: [topOf(count, (at) => Number(isPaid(at)))],
    };
  });
};
