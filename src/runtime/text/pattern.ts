import { RE2JS } from "re2js";

export interface Pattern {
  matches(text: string): boolean;
  count(text: string): number;
  extract(text: string): string;
  findAll(text: string): string[];
  replace(text: string, replacement: string): string;
}

export function compilePattern(source: string): Pattern {
  const compiled = RE2JS.compile(source, RE2JS.DOTALL);
  const group = Math.min(compiled.groupCount(), 1);

  function findAll(text: string): string[] {
    const found: string[] = [];
    const matcher = compiled.matcher(text);
    while (matcher.find()) {
      if (matcher.end() > matcher.start()) found.push(matcher.group(group) ?? "");
    }
    return found;
  }

  function replace(text: string, replacement: string): string {
    let result = "";
    let copied = 0;
    const matcher = compiled.matcher(text);
    while (matcher.find()) {
      if (matcher.end() === matcher.start()) continue;
      result += text.slice(copied, matcher.start()) + replacement;
      copied = matcher.end();
    }
    return result + text.slice(copied);
  }

  return {
    matches: (text) => compiled.test(text),
    count: (text) => findAll(text).length,
    extract: (text) => findAll(text).at(-1) ?? "",
    findAll,
    replace,
  };
}
