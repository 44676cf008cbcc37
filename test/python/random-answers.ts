/** Seeded answers and replies: well formed, damaged, and plain soup. */

import { readdirSync, readFileSync } from "node:fs";
import type { Random } from "../support/random.js";
import type { Pair } from "./answers-twin.js";

const words = (text: string): string[] => text.trim().split(/\s+/);
const templates = (table: string): string[] => table.trim().split(/ ; |\s*\n\s*/);

/** Every command, word and sign in the grader's source, so that a new rule is tried unasked. */
const VOCABULARY = [
  ...new Set(
    readdirSync("src/builtins/math", { recursive: true, encoding: "utf8" })
      .filter((path) =>
        /(?:vocabulary|extract.*|syntax.*|sentences|variants|units|quantifiers|binders)\.ts$/.test(
          path,
        ),
      )
      .map((path) => readFileSync(`src/builtins/math/${path}`, "utf8"))
      .map((source) => source.replace(/\/\*\*.*?\*\/|^import .*?;$/gms, ""))
      .flatMap((source) => source.match(/\\?[A-Za-z]+|[^ -~\n]/g) ?? []),
  ),
];

/** What JavaScript and Python count, trim, fold or match differently. */
const AWKWARD = [
  ..."\n\r\t\v\f\x1c\x1f\x85\xa0\u2009\u2028\u2029\u200b\u202f\u3000\ufeff\0",
  ..."٣５²½İıſKßÀΣ😀𝟓𐐀",
  "\ud83d",
  "\ude00",
];

const FRAGMENTS = words(String.raw`
  0 1 2 12 100 0.5 .25 1,000 ,000 1e9 0.(3) 0.333... x y e i f a A B I + - * / ^ _ ! !! % ° ± ∓ =
  < > ≥ ≠ != ≈ ∈ , ; : . ? ' " | & \\ \ ( ) [ ] { } \{ \} \( \) \[ \] $ $$ \$ ** \, {,} \frac \sqrt
  \text{ \boxed{ \fbox{ \begin{pmatrix} \end{pmatrix} \begin{array}{c} \end{array} \begin{align*}
  \overline{3} \dot{3} \mathbb{R} ^T ^{-1} ^\circ or and not is at when than of p.m. n't th
  Answer: answer A: B: #### <answer> </answer> <think> </think> <<1+1=2>> <|end|>
  "answer": 'result': \n \u00e9 \" ~~~ ./ _000 np. £ \forall for all cents hens has
`);

const ATOMS = words(String.raw`
  0 1 2 3 7 12 64 100 3000 0.5 1.25 0.666667 1.414214 1e-3 1e308 1e-320 0.1(6) 1,200 2\frac13
  9007199254740993 \pi e i x y n k a_1 \theta \infty
`);

const ARITHMETIC = templates(String.raw`
  @ + @ ; @ - @ ; @ \cdot @ ; @/@ ; (@)(@) ; -@ ; (@)^{@} ; @^2 ; @^-1 ; \frac{@}{@} ; {@ \over @}
  \sqrt{@} ; \sqrt[@]{@} ; ∛(@) ; |@| ; (@)! ; (@)!! ; \binom{@}{@} ; @\% ; \lfloor @ \rfloor
  \lceil @ \rceil ; e^{@} ; \ln(@) ; e^{\ln(@)} ; \log(@) ; \log_{@}(@) ; \sin @ ; \cos(@) ; f(@)
  \tan(@^\circ) ; \cot(@) ; \sec^2(@) ; \csc(@) ; \sinh(@) ; \tanh(@) ; \sin^{-1}(@) ; g(@)
  \arccos(@) ; \arctan(@) ; \operatorname{cis}(@) ; @ \pm @ ; \sinh^{-1}(@) ; N(@) ; 1./@ ; np.sqrt(@)
`);

/** `@` is an expression and `#` is another structure. */
const STRUCTURES = templates(String.raw`
  x = @ ; @ = y ; @ = @ ; x = @ \approx @ ; x < @ ; @ \le x < @ ; @ > @ ; x \ne @ ; x \in #
  #, # ; # \text{ or } # ; # and # ; #;# ; (@, @) ; [@, @) ; (-\infty, @] ; (#, #, #) ; \{#, #\}
  \{x \mid #\} ; # \cup # ; # \cap # ; # \setminus # ; \mathbb{R} - # ; \mathbb{R} ; \emptyset
  y = @, x = @ ; @:@ ; @:@:@ ; 4:00 ; (#) ; (@, @)^T ; \langle @, @ \rangle ; (B) # ; @ (@)
  \begin{pmatrix} @ \\ @ \end{pmatrix} ; 2\begin{bmatrix} @ & @ \\ @ & @ \end{bmatrix}^T
  @ \text{ cm}^2 ; @ m ; @ \text{ miles per hour} ; \$@ ; @^\circ ; @_5 ; @ \pmod{@} ; @ million
  \text{The least is } # ; # \text{ when } x = @ ; \text{about } # ; # \Rightarrow # ; Area: @
  @ (\mod @) ; \begin{matrix} @ & @ \\ @ \end{matrix} ; \pm @ \pm @ \pm @ ; \pm @ \mp @
  @ = @ = @ ; 1 + 2 = @ ; @ \approx @ ; @ = 0.33 ; f(n) = @ ; f(k) = @ ; a_n = @ ; \sum_{k=1}^n @
  # \text{ for all } x > @ ; #, n \in \mathbb{Z} ; @ hens and @ cats ; @ \text{ cats}, @ \text{ hens}
  hens: @, cats: @ ; @ hours @ minutes ; @ cents ; $@
`);

const SENTENCES = templates(String.raw`
  So \boxed{#}. ; \boxed{#} or \boxed{#} ; $\fbox{#}$, \boxed{} ; The answer is $#$. ; A: # ; # ; $#$
  The answer is at least #. ; **Final Answer:** The side of $AB$ is \(#\). ; <answer>#</answer>
  For $#$, $#$. ; She has twice # or more, so # pens. ; - # pears ; Answer: # because # ; \[ # \]
  The answer is half of #, which is #. ; It is # out of #! ; The answer is correct. ; </think>
  {"answer": "#"} ; {"why": "So #.", "final_answer": #} ; {'result': [#, #]} ; {"answer": {"x": #}}
  {"steps": "# ; What is #? ; Find # ; Since $#$, we ; The circle is $#$. ; It is # days for 8 men.
`);

function expression(random: Random, depth: number): string {
  if (depth === 0 || random.chance(0.4)) return random.pick(ATOMS);
  return random.pick(ARITHMETIC).replaceAll("@", () => expression(random, depth - 1));
}

function structure(random: Random, depth: number): string {
  if (depth === 0 || random.chance(0.25)) return expression(random, 3);
  return random
    .pick(STRUCTURES)
    .replace(/[@#]/g, (hole) =>
      hole === "@" ? expression(random, 1) : structure(random, depth - 1),
    );
}

function fragment(random: Random): string {
  const text = random.pick(random.pick([FRAGMENTS, FRAGMENTS, FRAGMENTS, VOCABULARY, AWKWARD]));
  return random.pick(["", "", " "]) + text + random.pick(["", "", " "]);
}

/** One edit, which may cut a pair of surrogates in two. */
function mutate(random: Random, text: string): string {
  const start = random.whole(0, text.length);
  const end = start + random.pick([0, 0, 1, 1, 3]);
  const [before, middle, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  return (
    before + random.pick([fragment(random), "", middle + middle, middle.toUpperCase()]) + after
  );
}

/** The same value in other words, or nearly. */
function reword(random: Random, text: string): string {
  return random.pick([
    () => `(${text})`,
    () => `z = ${text}`,
    () => `${text} or ${text}`,
    () => text.split(", ").reverse().join(", "),
    () => text.replace(/\b\d+\b/, (whole) => `\\frac{${whole}0}{10}`),
    () => text.replace(/\b\d+\b/, (whole) => `\\sqrt{${whole}^2}`),
    () => mutate(random, text),
  ])();
}

function reply(random: Random, answer: string): string {
  const sentence = (): string =>
    random
      .pick([...SENTENCES, "#### #", "### Answer\n#", "Answer:\n```text\n#\n```"])
      .replace(/(?<!#)#(?!#)/g, () => (random.chance(0.7) ? answer : structure(random, 1)));
  return random.many(random.whole(1, 3), sentence).join(random.pick([" ", "\n", "\n\n"]));
}

function soup(random: Random): string {
  return random.many(random.whole(1, 12), () => fragment(random)).join("");
}

export function randomPair(random: Random, known: readonly Pair[]): Pair {
  const [text, reference] = random.pick(known);
  const answer = random.pick([() => structure(random, 2), () => soup(random), () => text])();
  return random.pick<() => Pair>([
    () => [reword(random, answer), answer],
    () => [answer, reword(random, answer)],
    () => [answer, structure(random, 1)],
    () => [reply(random, answer), reword(random, answer)],
    () => [mutate(random, mutate(random, reply(random, answer))), answer],
    () => [mutate(random, text), reference],
    () => [text, mutate(random, reference)],
  ])();
}
