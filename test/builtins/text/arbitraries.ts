import fc from "fast-check";

const ATOMS = String.raw`a a a b b c A k é É ſ 😀 . . (?-s:.) \n \x20
  \d \s \S \w \W [ab] [^a] [a-c😀] \pL \p{Lu} [^\x00-\x{10FFFF}]
  ^ $ \A \z \b \B (?:) ab abc`.split(/\s+/);

const REPEATS = "* + ? *? +? ?? {0} {2} {0,2} {1,3}? {2,}".split(" ");

const CHARACTERS = [..."aaaabbbcAkKK1_ \néÉſs😀😁中", "\ud83d", "\ude00"];

const { expression } = fc.letrec<{ expression: string }>((tie) => {
  const inner = tie("expression");
  const parts = fc.array(inner, { minLength: 2, maxLength: 3 });

  return {
    expression: fc.oneof(
      { maxDepth: 4, depthSize: "large" },
      { arbitrary: fc.constantFrom(...ATOMS), weight: 3 },
      { arbitrary: parts.map((each) => each.join("")), weight: 2 },
      parts.map((each) => `(?:${each.join("|")})`),
      inner.map((body) => `(${body})`),
      {
        arbitrary: fc
          .tuple(inner, fc.constantFrom(...REPEATS))
          .map(([body, repeat]) => `(?:${body})${repeat}`),
        weight: 2,
      },
    ),
  };
});

export const patterns = fc
  .tuple(fc.constantFrom("", "", "(?i)", "(?m)", "(?U)"), expression)
  .map(([flags, body]) => flags + body);

/** Short texts over few characters, with astral ones and lone surrogates. */
export const texts = fc.string({
  unit: fc.constantFrom(...CHARACTERS),
  maxLength: 30,
  size: "max",
});
