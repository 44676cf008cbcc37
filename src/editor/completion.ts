/** Completion. The grammar decides which keywords may follow, and the scope supplies the names. */

import { CompletionItemKind, type CompletionItem } from "vscode-languageserver/node";
import { shippedIn } from "../api/package.js";
import { RULES } from "../checker/rules/index.js";
import type { Module } from "../compiler/lower/modules.js";
import { membersOf, namesIn, type Referent } from "../compiler/lower/names.js";
import { TOTALS } from "../compiler/lower/terms.js";
import { Prefix } from "../parser/prefix.js";
import { lexer, RESERVED, T } from "../parser/tokens.js";
import { commentOf, meaningOf, referentOf, signatureOf } from "./meaning.js";
import type { Spot } from "./spot.js";

const KINDS: Readonly<Record<Referent["kind"], CompletionItemKind>> = {
  value: CompletionItemKind.Variable,
  function: CompletionItemKind.Function,
  builtIn: CompletionItemKind.Function,
  module: CompletionItemKind.Module,
  terms: CompletionItemKind.Module,
  counters: CompletionItemKind.Module,
};

export function completionsAt(spot: Spot): CompletionItem[] {
  const { before, scope, isInProse } = spot;
  const last = before.at(-1)?.tokenType;
  if (isInProse) return [];
  if (before.length === 1 && last === T.use) return offered(shippedIn("primitives"), KINDS.module);
  if (before.length === 1 && last === T.allow) {
    return offered(
      RULES.map(({ name }) => name),
      CompletionItemKind.EnumMember,
    );
  }
  if (last === T["."]) return named(spot, membersAt(spot));

  // After a syntax error the grammar allows nothing, so a value is the best guess.
  const prefix = Prefix.of("file").after(before);
  if (!prefix) return named(spot, namesIn(scope));
  const takes = (word: string): boolean => prefix.after(lexer.tokenize(word).tokens) !== undefined;
  const values = takes("true") && takes("a") ? named(spot, namesIn(scope)) : [];
  // Where any name is allowed, only reserved words are offered as keywords.
  const keywords = (takes("a") ? RESERVED : Object.keys(T)).filter(
    (word) => /^\w/.test(word) && takes(word) && !values.some(({ label }) => label === word),
  );
  return [...values, ...offered(keywords, CompletionItemKind.Keyword)];
}

function membersAt({ scope, owner, isOfEpisode }: Spot): string[] {
  const sumsOf = ({ terms }: Module): string[] => (terms.size > 0 ? [...TOTALS, "terms"] : []);
  if (owner.length === 0) {
    const { module } = scope;
    const outputs = module.terms.size > 0 ? ["advantage", "keep", "metrics", "forecast"] : [];
    return isOfEpisode ? [...module.names.keys(), ...sumsOf(module), ...outputs] : [];
  }
  const referent = referentOf(scope, owner);
  if (!referent) return [];
  return [...membersOf(referent), ...(referent.kind === "module" ? sumsOf(referent.module) : [])];
}

function offered(labels: readonly string[], kind: CompletionItemKind): CompletionItem[] {
  return labels.map((label) => ({ label, kind }));
}

function named({ scope, owner }: Spot, names: readonly string[]): CompletionItem[] {
  const span = { source: scope.module.tree.source, start: 0, end: 0 };
  return [...new Set(names)].map((label) => {
    const meaning = meaningOf(scope, [...owner, { value: label, span }]);
    return {
      label,
      kind: KINDS[meaning?.referent?.kind ?? "value"],
      detail: meaning && signatureOf(meaning),
      documentation: (meaning && commentOf(meaning)) || undefined,
    };
  });
}
