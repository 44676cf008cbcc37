/** Prints the parser's own rules as EBNF, in the notation of the XML standard. */

import { Lexer, type ISerializedGast, type TokenType } from "chevrotain";
import { FileParser } from "../src/parser/parse.js";
import { Numeral, QuotedText, RawText, RESERVED, TOKENS } from "../src/parser/tokens.js";

interface Production extends ISerializedGast {
  readonly name?: string;
  readonly definition?: Production[];
  readonly separator?: Production;
}

function sequence({ definition = [] }: Production): string {
  const isAlone = definition.length === 1;
  return definition.map((part) => (isAlone ? choices(part) : print(part))).join(" ");
}

function choices(production: Production): string {
  if (production.type !== "Alternation") return print(production);
  return production.definition!.map(sequence).join(" | ");
}

function grouped(text: string): string {
  return text.includes(" ") ? `(${text})` : text;
}

function print(production: Production): string {
  switch (production.type) {
    case "Terminal":
    case "NonTerminal":
      return production.name!;
    case "Alternation":
      return grouped(choices(production));
    case "Option":
      return `${grouped(sequence(production))}?`;
    case "Repetition":
      return `${grouped(sequence(production))}*`;
    case "RepetitionWithSeparator": {
      const item = sequence(production);
      return `(${item} (${print(production.separator!)} ${item})*)?`;
    }
    default:
      throw new Error(`No notation for a ${production.type}.`);
  }
}

function mentioned(production: Production): string[] {
  if (production.type === "NonTerminal") return [production.name!];
  return (production.definition ?? []).flatMap(mentioned);
}

/** Building the parser with validation also proves that two tokens of look-ahead are enough. */
export function ebnf(): string {
  // A start skips these checks, which throw on a token that can never match.
  new Lexer(TOKENS);
  const rules = new FileParser({ validate: true }).getSerializedGastProductions() as Production[];
  const ordered = new Set(["file"]);
  const ruleOf = (name: string): Production => rules.find((rule) => rule.name === name)!;
  for (const name of ordered) mentioned(ruleOf(name)).forEach((inner) => ordered.add(inner));

  const width = Math.max(...[...ordered].map((name) => name.length));
  const pattern = ({ name, PATTERN }: TokenType): string => `   ${name} is ${String(PATTERN)}`;
  return [
    "/* The .reward language. `npm run grammar` generates this file from the parser. */\n",
    ...[...ordered].map((name) => `${name.padEnd(width)} ::= ${sequence(ruleOf(name))}`),
    "\n/* White space and comments, from # to the end of the line, may stand between tokens.",
    "   WORD is /[A-Za-z_]\\w*/, and NAME is any WORD but these:",
    `     ${RESERVED.join(" ")}`,
    "   TEXT is a STRING or a RAW_STRING.",
    ...[QuotedText, RawText, Numeral].map(pattern),
    "*/\n",
  ].join("\n");
}
