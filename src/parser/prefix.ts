/**
 * Incremental parsing: whether some tokens are a valid prefix of a grammar rule, and what may
 * follow them. It walks the parser's own rules and tracks every possible continuation at once, so
 * it reads one token at a time and never backtracks.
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

/** A linked list of the productions that remain to be matched. */
type Rest = { readonly first: IProduction; readonly others: Rest } | undefined;

function before(productions: readonly IProduction[], rest: Rest): Rest {
  return productions.reduceRight<Rest>((others, first) => ({ first, others }), rest);
}

/**
 * Expands a continuation into its alternatives, each of which is empty or starts with a terminal.
 */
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

  /** The empty prefix of a rule of `grammar/reward.ebnf`. */
  static of(rule: string): Prefix {
    return new Prefix(unfold(before([ruleNamed(rule)], undefined)));
  }

  /** Whether the tokens so far match the whole rule. */
  get isWhole(): boolean {
    return this.ways.includes(undefined);
  }

  /** The prefix extended by `tokens`, or undefined if the grammar does not allow them here. */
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
