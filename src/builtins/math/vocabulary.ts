/** The English that answers are written with: units, numbers in words, and names of functions. */

import type { OperationName } from "./numbers/operations.js";

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Maps each word of a line to the line's first word. */
export function synonyms(lines: string): ReadonlyMap<string, string> {
  const table = new Map<string, string>();
  for (const line of lines.trim().split("\n")) {
    const words = line.trim().split(/\s+/);
    for (const word of words) table.set(word, words[0]!);
  }
  return table;
}

/** The known units, each mapped to its canonical name. Any other word after a value is ignored. */
export const UNITS = synonyms(`
  mm millimeter millimeters millimetre millimetres
  cm centimeter centimeters centimetre centimetres
  m meter meters metre metres
  km kilometer kilometers kilometre kilometres kph
  in inch inches
  ft foot feet
  yd yard yards yds
  mi mile miles mph
  mg milligram milligrams
  g gram grams
  kg kilogram kilograms
  oz ounce ounces
  lb pound pounds lbs gbp
  ml milliliter milliliters millilitre millilitres
  l liter liters litre litres
  gal gallon gallons
  s second seconds sec secs
  min minute minutes mins
  h hour hours hr hrs
  day days
  week weeks
  month months
  yr year years yrs
  deg degree degrees
  rad radian radians
  usd dollar dollars bucks
  cent cents penny pennies pence
  nickel nickels
  dime dimes
  quarters
  eur euro euros
  yen yuan jpy cny rmb
  inr rupee rupees
  peso pesos
  franc francs
  am
  pm
`);

const SMALL_NUMBERS = wordSet(`
  zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen
`);

const TENS = wordSet("twenty thirty forty fifty sixty seventy eighty ninety");

/** Maps each word that stands for notation to that notation. */
export const NOTATION_WORDS: ReadonlyMap<string, string> = new Map([
  ...[...SMALL_NUMBERS].map((word, value) => [word, `${value}`] as const),
  ...[...TENS].map((word, index) => [word, `${index + 2}0`] as const),
  ...Object.entries({
    pi: "π",
    inf: "∞",
    infty: "∞",
    infinity: "∞",
    minus: "-",
    negative: "-",
    plus: "+",
    percent: "%",
    percentage: "%",
    pct: "%",
  }),
]);

/** Maps each word that operates on the value before it to that operation. */
export const SCALES = synonyms(`
  *12 dozen
  *100 hundred
  *1e3 thousand thousands
  *1e6 million millions
  *1e9 billion billions
  *1e12 trillion trillions
  /2 half halves
  /3 third thirds
  /4 quarter fourth fourths
  /5 fifth fifths
  /6 sixths
  /7 sevenths
  /8 eighths
  /9 ninths
  /10 tenth tenths
  /100 hundredth hundredths
  /1000 thousandth thousandths
  ^2 squared
  ^3 cubed
  ! factorial
`);

/** Words that qualify or retract the value before them, and so must not be ignored as a unit is. */
export const QUALIFIERS = wordSet(`
  not no never except unless but if maybe perhaps possibly wrong incorrect
  least most onwards upwards
`);

/** Function words, which are never the label of a number. */
export const GRAMMAR_WORDS = wordSet(`
  an the and or but so if then than as because since when while which that who
  of to in on at by for from with per each more less fewer times
  is are was were be has have had gets will would it we he she they
`);

export const FUNCTIONS: ReadonlySet<string> = new Set<OperationName>([
  ...(["sqrt", "cbrt", "abs", "floor", "ceil", "exp", "ln", "log", "cis"] as const),
  ...(["sin", "cos", "tan", "cot", "sec", "csc", "sinh", "cosh", "tanh"] as const),
  ...(["arcsin", "arccos", "arctan"] as const),
]);

/** Tells `cats` from a product such as `abc` or `mgh`, and from a figure such as `ACE`. */
export function looksLikeWord(letters: string): boolean {
  if (letters.length < 3 || letters === letters.toUpperCase()) return false;
  if (!/[aeiou]|[^xz]y/i.test(letters)) return false;
  return !/^(?:ab?c?d?x?y?z?|b?c?x?y?z?)$/.test(letters);
}
