/**
 * Approximate word segmentation, without a dictionary, for scripts that put no spaces between
 * words.
 *
 * The method is content-defined chunking: a cut depends only on the letters near it, so a repeated
 * phrase is cut the same way each time. Treating each letter as a word would not work: two thirds
 * of the letter trigrams on a page of Thai are repeats.
 */

const HAN = String.raw`[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff]|[\ud840-\ud8bf][\udc00-\udfff]`;

/** The Unicode blocks of the unspaced scripts other than Han. */
const LETTERS = [
  String.raw`\u1b00-\u1b7f\ua980-\ua9df`, // Balinese, Javanese
  String.raw`\u0e00-\u109f\u1780-\u17ff`, // Thai, Lao, Tibetan, Myanmar, Khmer
  String.raw`\u1950-\u19df\u1a20-\u1aaf`, // the Tai scripts
  String.raw`\u3040-\u312f\uff66-\uff9f\ua000-\ua48f`, // kana, Bopomofo, Yi
].join("");

// eslint-disable-next-line no-misleading-character-class -- whole blocks, with their combining marks
const UNSPACED = new RegExp(`${HAN}|([${LETTERS}]+)`, "g");
/** A cheaper test that matches every text that `UNSPACED` matches. */
const POSSIBLY_UNSPACED = /[\u0e00-\u1b7f\u3040-\uff9f]/;

/**
 * A piece begins at each letter whose code is the lowest within this distance. That is about every
 * fifth letter.
 */
const WINDOW_RADIUS = 2;

/** Puts spaces around each Han character, and around each piece of a run of the other scripts. */
export function withSpaces(text: string): string {
  if (!POSSIBLY_UNSPACED.test(text)) return text;
  return text.replace(UNSPACED, (match, run?: string) => ` ${run ? splitRun(run) : match} `);
}

function splitRun(run: string): string {
  let [pieces, start] = ["", 0];
  for (let at = 1; at < run.length; at++) {
    if (!isLocalMinimum(run, at)) continue;
    pieces += `${run.slice(start, at)} `;
    start = at;
  }
  return pieces + run.slice(start);
}

function isLocalMinimum(run: string, at: number): boolean {
  const end = Math.min(at + WINDOW_RADIUS + 1, run.length);
  for (let other = Math.max(at - WINDOW_RADIUS, 0); other < end; other++) {
    if (run.charCodeAt(other) < run.charCodeAt(at)) return false;
  }
  return true;
}
