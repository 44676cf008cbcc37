/**
 * Splits a module of `python/rewardc` into its imports and definitions. This is not a full parser:
 * it relies on ruff's formatting, in which each top-level statement starts a line.
 */

export interface Definition {
  /** The source text, including the comments above it. */
  readonly text: string;
  readonly names: readonly string[];
  /** Every name in its code, apart from attributes. */
  readonly mentions: ReadonlySet<string>;
}

export interface Module {
  readonly summary: string;
  readonly definitions: readonly Definition[];
  /** The names that the module imports from its own package. */
  readonly borrows: readonly string[];
  /** The module's other imports, keyed by the name that each binds. */
  readonly imports: ReadonlyMap<string, Import>;
  /** The module's `__all__`. */
  readonly exports: readonly string[];
}

export interface Import {
  readonly from: string | undefined;
  readonly what: string;
}

const TEXT_OR_COMMENT =
  /#.*|(?<![\w])([a-z]{0,2})(?:"""(?:\\[^]|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|"(?:\\.|[^"\\\n])*"/g;
const NAME = /(?<![\w.])[A-Za-z_]\w*/g;
/** Blank lines, comments and decorators go with what follows them. */
const STATEMENT = /(?:[#@].*\n|\n)*[^\s)\]}].*\n(?:\n*[ )\]}].*\n)*/g;

/** Blanks out comments and strings, keeping the text's length and the expressions in f-strings. */
function codeOf(text: string): string {
  return text.replace(TEXT_OR_COMMENT, (found: string, prefix: string | undefined) => {
    const computed = prefix?.includes("f") ? /\{[^{}\n]*\}|[^]/g : /[^]/g;
    const blank = found.slice(1).replace(computed, (part) => (part.length > 1 ? part : " "));
    return (found.startsWith("#") ? "#" : '"') + blank;
  });
}

export function mentionsOf(text: string): Set<string> {
  // A type alias may name its types inside a string.
  return new Set(
    (/^\w+: TypeAlias\b/m.test(text) ? text.replace(/#.*/g, "") : codeOf(text)).match(NAME),
  );
}

export function readModule(source: string): Module {
  const module = {
    summary: "",
    definitions: [] as Definition[],
    borrows: [] as string[],
    imports: new Map<string, Import>(),
    exports: [] as string[],
  };
  const whole = source.replaceAll("\r\n", "\n");
  for (const { 0: found, index } of codeOf(whole).matchAll(STATEMENT)) {
    const text = whole.slice(index, index + found.length).trim();
    const code = found.replace(/^[#@].*/gm, "").trim();
    const imported = /^(?:from (\S+) )?import \(?([^)]*)/.exec(code);
    if (code.startsWith('"')) module.summary = text.slice(3, -3).trim();
    else if (code.startsWith("__all__")) module.exports.push(...text.match(/(?<=")\w+(?=")/g)!);
    else if (!imported) {
      module.definitions.push({ text, names: definedBy(code), mentions: mentionsOf(text) });
    } else {
      const [, from, list] = imported;
      for (const what of list!.match(/[\w.]+(?: as \w+)?/g)!) {
        if (from?.startsWith(".")) module.borrows.push(what);
        else module.imports.set(what.replace(/^.* as |\..*/, ""), { from, what });
      }
    }
  }
  return module;
}

function definedBy(code: string): string[] {
  const head = /^(?:async def|def|class) (\w+)|^\(?(\w+(?:,\s*\w+)*)\)?(?::| =)/.exec(code);
  if (!head) throw new Error(`This defines no name, so it cannot be linked: ${code.slice(0, 80)}`);
  return (head[1] ?? head[2]!).split(/,\s*/);
}
