import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compile } from "../../src/api/index.js";
import { RewardError } from "../../src/base/diagnostic.js";
import { T } from "../../src/parser/tokens.js";
import { randomEpisodes, randomRecipe } from "../support/random-recipes.js";
import { Random } from "../support/random.js";

const CASES = 5 * Number(process.env.REWARDC_CASES ?? 600);

const SHIPPED = ["recipes", "primitives"].flatMap((folder) =>
  readdirSync(folder).map((file) => readFileSync(`${folder}/${file}`, "utf8")),
);
const STRAYS = [
  ...Object.keys(T),
  '"',
  "r'",
  "\\",
  "#",
  "\n",
  "\r",
  "\0",
  "😀",
  "\uD800",
  "1e999",
  "__proto__",
  "constructor",
];

/** Most mutations swap one word of the recipe for another, so that many results still parse. */
function mangle(random: Random, text: string): string {
  const pieces = text.replace(/#.*/g, "").match(/\w+|"[^"\n]*"|\s+|[^]/g)!;
  const words = [...pieces.keys()].filter((at) => /^[\w"]/.test(pieces[at]));
  const anywhere = () => random.whole(0, pieces.length - 1);
  // A random recipe's own lines come after its header.
  const lateWord = () => words[Math.floor(Math.cbrt(random.fraction()) * words.length)];
  const swapWord = () => (pieces[lateWord()] = pieces[random.pick(words)] ?? "");
  const changes = [
    ...[swapWord, swapWord, swapWord, swapWord],
    () => (pieces[lateWord()] = random.pick(STRAYS)),
    () => pieces.splice(anywhere(), random.whole(1, 4)),
    () => pieces.splice(anywhere(), 0, random.pick(STRAYS)),
    () => pieces.splice(anywhere(), 0, ...pieces.slice(anywhere()).slice(0, 12)),
    () => pieces.splice(anywhere()),
  ];
  for (let count = random.pick([1, 1, 1, 2, 5]); count > 0; count--) random.pick(changes)();
  return pieces.join("");
}

test(
  "a mangled recipe is scored or refused, and never crashes",
  { timeout: CASES * 40 },
  async () => {
    const outcomes = new Set<string>();
    for (let seed = 0; seed < CASES; seed++) {
      const random = new Random(seed);
      const source = mangle(
        random,
        random.chance(0.4) ? random.pick(SHIPPED) : randomRecipe(random),
      );
      try {
        const recipe = await compile(source, { path: "recipes/mangled.reward" });
        await recipe.score(randomEpisodes(random, 3));
        outcomes.add("scored");
      } catch (thrown) {
        if (!(thrown instanceof RewardError)) {
          throw new Error(`seed ${seed}:\n${source}`, { cause: thrown });
        }
        expect(thrown.message).toMatch(/^error\[\w+\]: \S/);
        outcomes.add(thrown.diagnostics[0].rule);
      }
    }
    expect([...outcomes]).toEqual(
      expect.arrayContaining(["scored", "syntax", "name", "type", "level", "input"]),
    );
  },
);
