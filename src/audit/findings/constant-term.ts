import { percent, quote } from "../../base/wording.js";
import { TRAIN_STEP, type Facts, type Term } from "../facts.js";
import { MARKS } from "../observer.js";
import { countOf, rangeOf, topOf, varies } from "../statistics.js";
import { rounded, type Rule } from "./finding.js";

interface Cause {
  readonly shows: (episode: number) => boolean;
  readonly words: string;
}

/** What keeps a format from ever being met, if it holds for half of the replies. */
function causesIn({ marks, lengths: { tokens } }: Facts): Cause[] {
  const longest = rangeOf(tokens).high;
  return [
    {
      shows: (at) => (marks[at]! & MARKS.closesUnopenedTag) > 0,
      words: "close a `<think>` that they never open, so the chat template may have written it",
    },
    {
      shows: (at) => (marks[at]! & MARKS.leavesTagOpen) > 0,
      words: "never close their `<think>`, so they may have been cut off",
    },
    {
      shows: (at) => tokens[at] === longest,
      words: `have ${longest} tokens, so they may have been cut off there`,
    },
  ];
}

export const constantTerm: Rule = (facts) => {
  const { count, terms, replyFields } = facts;
  const constant =
    count > 1 ? terms.filter(({ range, movesSteps }) => !varies(range) && !movesSteps) : [];
  const [cause] = (constant.length > 0 ? causesIn(facts) : [])
    .map((found) => ({ ...found, share: countOf(count, found.shows) / count }))
    .filter(({ share }) => share >= 0.5);

  return constant.map(({ name, range, reads }: Term) => {
    const isExplained = cause && range.low <= 0 && replyFields.some((field) => reads.has(field));
    const otherwise = reads.has(TRAIN_STEP)
      ? "it reads `train.step`, so its schedule may be at rest in these steps"
      : "check that it reads the right field, and that some episodes can earn it while others do not";
    return {
      message: `The term ${quote(name)} is ${rounded(range.low)} in every episode, so it teaches nothing.`,
      hint: isExplained ? `${percent(cause.share)} of the replies ${cause.words}` : otherwise,
      terms: [name],
      cases: [topOf(count, (at) => (isExplained ? Number(cause.shows(at)) : 1), 2)],
    };
  });
};
