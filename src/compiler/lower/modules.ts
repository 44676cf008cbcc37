/** Loads the files that a recipe imports with `use`, and indexes the declarations of each. */

import { error, type Diagnostic } from "../../base/diagnostic.js";
import { positionOf, type Source, type Span } from "../../base/source.js";
import { quote } from "../../base/wording.js";
import type { Declaration, DeclarationOf, Parsed, SyntaxTree } from "../../parser/syntax.js";

const MAX_MODULES = 200;

export interface UseRequest {
  readonly target: string;
  /** Whether `target` is a path. If not, it names a module of the standard library. */
  readonly isFile: boolean;
}

export type Loaded = Parsed | { readonly problem: string; readonly hint?: string };

/** The compiler's only access to files. It must return the same object each time for one file. */
export type Loader = (request: UseRequest, from: Source) => Loaded;

export type Named = DeclarationOf<
  "use" | "input" | "param" | "let" | "primitive" | "fn" | "broken"
>;

export interface Module {
  readonly tree: SyntaxTree;
  /** The prefix of the module's params and primitives, as in `base.`. */
  prefix: string;
  readonly names: Map<string, Named>;
  readonly terms: Map<string, DeclarationOf<"reward" | "broken">>;
  /** The imports that loaded successfully, by their alias in this module. */
  readonly uses: Map<string, Module>;
}

export interface Modules {
  /** The recipe and then its imports, in breadth-first order. */
  readonly used: readonly Module[];
  readonly core: Module;
}

export function loadModules(root: Parsed, load: Loader, diagnostics: Diagnostic[]): Modules {
  const modules = new Map<Parsed, Module>();
  const importStack: Module[] = [];

  const visit = (parsed: Parsed): Module => {
    diagnostics.push(...parsed.diagnostics);
    const module = indexModule(parsed.tree, diagnostics);
    modules.set(parsed, module);
    importStack.push(module);
    for (const declaration of module.names.values()) {
      if (declaration.kind !== "use") continue;
      const used = follow(declaration, module);
      if ("tree" in used) module.uses.set(declaration.name.value, used);
      else diagnostics.push(used);
    }
    importStack.pop();
    return module;
  };

  const follow = ({ target, isFile }: DeclarationOf<"use">, from: Module): Module | Diagnostic => {
    const { span } = target;
    const loaded = load({ target: target.value, isFile }, from.tree.source);
    if ("problem" in loaded) return error("module", loaded.problem, { span, hint: loaded.hint });
    const existing = modules.get(loaded);
    if (existing && importStack.includes(existing)) {
      const paths = [...importStack.slice(importStack.indexOf(existing)), existing].map(
        ({ tree }) => tree.source.path,
      );
      return error("cycle", `these files use each other: ${paths.join(" → ")}`, { span });
    }
    if (existing) return existing;
    if (modules.size < MAX_MODULES) return visit(loaded);
    return error("limit", `a recipe may be made of at most ${MAX_MODULES} files`, { span });
  };

  const used = assignPrefixes(visit(root));
  const core = load({ target: "core", isFile: false }, root.tree.source);
  if ("problem" in core) throw new Error(`The standard library is damaged: ${core.problem}`);
  return { used, core: modules.get(core) ?? visit(core) };
}

/**
 * Gives each module the shortest path of aliases as its prefix, or its bare name if it is in the
 * standard library. Returns the modules in breadth-first order.
 */
function assignPrefixes(root: Module): Module[] {
  const reached = new Set([root]);
  const taken = new Set(root.uses.keys());
  for (const module of reached) {
    for (const [alias, used] of module.uses) {
      if (reached.has(used)) continue;
      const { isFile } = module.names.get(alias) as DeclarationOf<"use">;
      const bare = !isFile && !taken.has(alias);
      used.prefix = `${bare ? "" : module.prefix}${alias}.`;
      reached.add(used);
    }
  }
  return [...reached];
}

/**
 * The namespace in which each kind of declaration must be unique. `alone` means at most one in a
 * file, and `none` means any number. Kinds that are not listed share `names`.
 */
const NAMESPACES: Readonly<Record<string, "terms" | "metrics" | "alone" | "none">> = {
  reward: "terms",
  metric: "metrics",
  goal: "alone",
  advantage: "alone",
  verdictAdvantage: "alone",
  keep: "alone",
  forecast: "alone",
  assume: "none",
  require: "none",
  allow: "none",
  test: "none",
};

function indexModule(tree: SyntaxTree, diagnostics: Diagnostic[]): Module {
  const module: Module = { tree, prefix: "", names: new Map(), terms: new Map(), uses: new Map() };
  const spaces = { names: module.names, terms: module.terms, metrics: new Map(), alone: new Map() };

  for (const declaration of tree.declarations) {
    const keyword = declaration.kind === "broken" ? declaration.keyword : declaration.kind;
    const space = Object.hasOwn(NAMESPACES, keyword) ? NAMESPACES[keyword]! : "names";
    const name =
      space === "alone" ? settingOf(declaration) : "name" in declaration && declaration.name?.value;
    if (space === "none" || !name) continue;

    const table = spaces[space] as Map<string, Declaration>;
    const earlier = table.get(name);
    if (!earlier) table.set(name, declaration);
    else if (earlier.kind !== "broken" && declaration.kind !== "broken") {
      diagnostics.push(declaredTwice(name, headOf(declaration), earlier.span));
    }
  }
  return module;
}

/** What a declaration without a name sets, as in `keep` or `advantage(hindsight)`. */
export function settingOf(declaration: Declaration): string {
  if (declaration.kind === "verdictAdvantage") return `advantage(${declaration.verdict.value})`;
  return declaration.kind === "broken" ? declaration.keyword : declaration.kind;
}

function declaredTwice(name: string, span: Span, earlier: Span): Diagnostic {
  return error("duplicate", `${quote(name)} is declared twice`, {
    span,
    notes: [`the first is on line ${positionOf(earlier).line}`],
  });
}

/**
 * The span of a declaration's keyword and name, which a message about the declaration points at.
 */
export function headOf(declaration: Declaration): Span {
  const { span, kind } = declaration;
  if (kind === "verdictAdvantage") {
    return { ...span, end: span.source.text.indexOf(")", declaration.verdict.span.end) + 1 };
  }
  const name = "name" in declaration ? declaration.name : undefined;
  return { ...span, end: name?.span.end ?? span.start + kind.length };
}

export function declarationsOf<Kind extends Declaration["kind"]>(
  module: Module,
  kind: Kind,
): DeclarationOf<Kind>[] {
  const isOfKind = (each: Declaration): each is DeclarationOf<Kind> => each.kind === kind;
  return module.tree.declarations.filter(isOfKind);
}
