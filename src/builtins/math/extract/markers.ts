/** Finds the markers other than boxes that announce an answer, such as "the answer is". */

export interface Marker {
  /**
   * `tag` is `<answer>` and `hashes` is `####`. A `claim` ("the answer is", "Final answer:") is
   * followed by its answer; a `label` ("Answer:", "A:", a heading) may open a whole solution.
   */
  readonly kind: "tag" | "hashes" | "claim" | "label";
  /** The index at which the announced text begins. */
  readonly end: number;
}

/** Only this many of the last candidates are examined, which keeps the search linear. */
const MAX_CANDIDATES = 32;

const CANDIDATE = /[Aa]nswer|ANSWER|####|A:/g;

const VERB = /s?\** (?:to [^.\n]{1,80}? )?(?:is|are|(?:would|will|must|should) be)\b/iy;
const COLON = /s?\** ?[:=：]/iy;
const FORMULA = / (?=\$|\\[([])/y;
const LINE_END = /s?\** *\r?\n/iy;

/**
 * The first answer that `read` gives for the markers of a text, which are tried last first. The last
 * line usually has the answer, so the rest of the text is searched only after it.
 */
export function readLastMarker(
  text: string,
  read: (marker: Marker) => string | undefined,
): string | undefined {
  const lastLine = text.lastIndexOf("\n") + 1;
  let tried = 0;
  for (const from of [lastLine, 0]) {
    const ends = candidateEnds(text, from);
    for (; tried < ends.length; tried++) {
      const marker = markerEndingAt(text, ends.at(-1 - tried)!);
      const answer = marker && read(marker);
      if (answer !== undefined) return answer;
    }
  }
  return undefined;
}

function candidateEnds(text: string, from: number): number[] {
  const ends: number[] = [];
  CANDIDATE.lastIndex = from;
  while (CANDIDATE.test(text)) {
    if (ends.push(CANDIDATE.lastIndex) > MAX_CANDIDATES) ends.shift();
  }
  return ends;
}

function markerEndingAt(text: string, end: number): Marker | undefined {
  if (text[end - 1] === "#") return { kind: "hashes", end };
  if (text[end - 1] !== ":") return answerMarker(text, end);
  return isLabelA(text, end) ? { kind: "label", end } : undefined;
}

/**
 * Whether an "A:" is a marker. It must open a line or a sentence, and be neither a ratio `A:B` nor
 * the first of the choices "A:", "B:".
 */
function isLabelA(text: string, end: number): boolean {
  const before = `\n${text.slice(Math.max(end - 8, 0), end - 2)}`.slice(-6);
  const opens = /(?:\n|[.?!] ) ?\**$/.test(before);
  return opens && !/^[A-Z]|^[^\n]*\n+\**B:/.test(text.slice(end, end + 200));
}

function answerMarker(text: string, wordEnd: number): Marker | undefined {
  const before = text.slice(Math.max(wordEnd - 12, 0), wordEnd - "answer".length).toLowerCase();
  if (text[wordEnd] === ">") {
    return before.endsWith("<") ? { kind: "tag", end: wordEnd + 1 } : undefined;
  }
  const followedBy = (pattern: RegExp, kind: Marker["kind"]): Marker | undefined => {
    pattern.lastIndex = wordEnd;
    return pattern.test(text) ? { kind, end: pattern.lastIndex } : undefined;
  };
  const isHeading = /final $|# $|\*\*$/.test(before);
  return (
    followedBy(VERB, "claim") ??
    followedBy(COLON, before === "final " ? "claim" : "label") ??
    (/(?:^|\n)$/.test(before) ? followedBy(FORMULA, "label") : undefined) ??
    (isHeading ? followedBy(LINE_END, "label") : undefined)
  );
}
