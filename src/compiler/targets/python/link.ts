/** The linker: joins the definitions of `python/rewardc` that a recipe uses into one namespace. */

import { printComment, WIDTH } from "./literals.js";
import type { Definition, Import, Module } from "./modules.js";

/** The trainers, torch and RE2 are imported only when they are needed. */
const THIRD_PARTY = /^numpy\b/;

export interface Linked {
  readonly imports: string;
  readonly exports: readonly string[];
  readonly sections: readonly string[];
}

/** The module that defines each name. */
export function homesOf(modules: readonly Module[]): Map<string, Module> {
  const homes = new Map<string, Module>();
  for (const module of modules) {
    for (const name of module.definitions.flatMap(({ names }) => names)) {
      if (homes.has(name)) throw new Error(`Two Python modules define ${name}.`);
      homes.set(name, module);
    }
  }
  return homes;
}

export function link(modules: readonly Module[]): Linked {
  const homes = homesOf(modules);
  const exports = modules.flatMap((module) => module.exports);
  const wanted = new Set([...exports, "__getattr__"]);
  const used = new Set<Definition>();
  const imports = new Map<string, Import>([
    ["annotations", { from: "__future__", what: "annotations" }],
  ]);
  for (const name of wanted) {
    const home = homes.get(name);
    const definition = home?.definitions.find(({ names }) => names.includes(name));
    if (!home || !definition) continue;
    used.add(definition);
    for (const mention of definition.mentions) {
      if (homes.get(mention) === home || home.borrows.includes(mention)) wanted.add(mention);
      const found = home.imports.get(mention);
      if (found && homes.has(mention)) throw new Error(`${mention} is both imported and defined.`);
      if (found) imports.set(`${found.from} ${found.what}`, found);
    }
  }

  const ordered = new Set<Module>();
  const place = (module: Module): void => {
    if (ordered.has(module)) return;
    for (const name of module.borrows) if (wanted.has(name)) place(homes.get(name)!);
    ordered.add(module);
  };
  modules.forEach(place);
  const sections = [...ordered].flatMap(({ summary, definitions }) => {
    const kept = definitions.filter((definition) => used.has(definition));
    return kept.length > 0 ? printSection(summary, kept) : [];
  });
  return { imports: printImports([...imports.values()]), exports: exports.sort(), sections };
}

function printSection(summary: string, definitions: readonly Definition[]): string {
  const rule = `# ${"-".repeat(WIDTH - 2)}`;
  const isBlock = (found: Definition): boolean => /^(?:async def|def|class) /m.test(found.text);
  const body = definitions.map((definition, at) => {
    const before = definitions[at - 1];
    return (
      (isBlock(definition) || (before && isBlock(before)) ? "\n\n\n" : before ? "\n" : "\n\n") +
      definition.text
    );
  });
  return [rule, ...printComment(summary.replace(/\s+/g, " ")), rule].join("\n") + body.join("");
}

/** In isort's order: constants, then classes, then the rest. */
function printImports(imports: readonly Import[]): string {
  const rank = (name: string): string =>
    (/^[A-Z_\d]{2,}$/.test(name) ? "0" : /^[A-Z]/.test(name) ? "1" : "2") + name.toLowerCase();
  const sectionOf = ({ from, what }: Import): number =>
    from === "__future__" ? 0 : THIRD_PARTY.test(from ?? what) ? 2 : 1;

  const printOne = (section: readonly Import[]): string => {
    const plain = section.flatMap(({ from, what }) => (from ? [] : `import ${what}`));
    const sources = [...new Set(section.flatMap(({ from }) => from ?? []))].sort();
    const named = sources.map((source) => {
      const names = section.flatMap(({ from, what }) => (from === source ? what : []));
      names.sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
      const flat = `from ${source} import ${names.join(", ")}`;
      if (flat.length <= WIDTH) return flat;
      return `from ${source} import (\n${names.map((name) => `    ${name},\n`).join("")})`;
    });
    return [...plain.sort(), ...named].join("\n");
  };
  return [0, 1, 2]
    .map((at) => printOne(imports.filter((found) => sectionOf(found) === at)))
    .join("\n\n");
}
