/**
 * The start of a phrase, and what the grammar lets follow it. This walks the parser's own rules,
 * keeping every way to go on at once, so it reads one token at a time and never goes back.
 */

import {
  Alternation,
  Alternative,
  NonTerminal,
  Option,
  Repetition,
  RepetitionWithSeparator,
  Rule,
  Terminal,
  tokenMatcher,
  type IProduction,
  type IToken,
} from "chevrotain";
import { ruleNamed } from "./parse.js";

/** What has yet to be read, in order. */
type Rest = { readonly first: IProduction; readonly others: Rest } | undefined;

function before(productions: readonly IProduction[], rest: Rest): Rest {
  return productions.reduceRight<Rest>((others, first) => ({ first, others }), rest);
}

/** The ways to go on, each unfolded until it is empty or starts with a token. */
function unfold(rest: Rest): Rest[] {
  if (!rest || rest.first instanceof Terminal) return [rest];
  const { first, others } = rest;
  if (first instanceof Alternation) {
    return first.definition.flatMap((choice) => unfold({ first: choice, others }));
  }
  if (first instanceof Option || first instanceof Repetition) {
    const afterOne = first instanceof Repetition ? rest : others;
    return [...unfold(before(first.definition, afterOne)), ...unfold(others)];
  }
  if (first instanceof RepetitionWithSeparator) {
    const { separator, definition } = first;
    const more = new Repetition({
      definition: [new Terminal({ terminalType: separator }), ...definition],
    });
    return [...unfold(before([...definition, more], others)), ...unfold(others)];
  }
  if (first instanceof NonTerminal || first instanceof Rule || first instanceof Alternative) {
    return unfold(before(first.definition, others));
  }
  throw new Error("The grammar has a kind of production that prefixes do not know.");
}

export class Prefix {
  private constructor(private readonly ways: readonly Rest[]) {}

  /** Before the first token of a rule of `grammar/reward.ebnf`. */
  static of(rule: string): Prefix {
    return new Prefix(unfold(before([ruleNamed(rule)], undefined)));
  }

  /** Whether the phrase may end here. */
  get isWhole(): boolean {
    return this.ways.includes(undefined);
  }

  /** Nothing where no phrase goes on like that. */
  after(tokens: readonly IToken[]): Prefix | undefined {
    let { ways } = this;
    for (const token of tokens) {
      ways = ways.flatMap((way) =>
        way && tokenMatcher(token, (way.first as Terminal).terminalType) ? unfold(way.others) : [],
      );
    }
    return ways.length > 0 ? new Prefix(ways) : undefined;
  }
}
