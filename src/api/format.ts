import type { Parser } from "prettier";
import { refuse, RewardError } from "../base/diagnostic.js";
import { counted } from "../base/wording.js";
import { MAX_SOURCE_LENGTH, parse } from "../parser/parse.js";
import { expectKeys, expectText } from "./options.js";

const WIDTH = 100;

export interface FormatOptions {
  /** How errors name the source. */
  readonly path?: string;
}

/** Lays out a recipe or module, or rejects with a `RewardError` that holds its syntax errors. */
export async function format(source: string, options: FormatOptions = {}): Promise<string> {
  expectKeys(options, "format", ["path"]);
  const { path = "<recipe>" } = options;
  expectText(source, "source");
  expectText(path, "path");
  const { tree, diagnostics } = parse({ path, text: source });
  if (diagnostics.length > 0) throw new RewardError(diagnostics);

  // Loaded on demand, so that scoring does not wait for prettier.
  const [prettier, { parsers, printers }] = await Promise.all([
    import("prettier/standalone"),
    import("./prettier.js"),
  ]);
  // Prettier drops a byte order mark and carriage returns. Only then is the text parsed again.
  const reward: Parser = {
    ...parsers.reward,
    parse: (text, settings): unknown =>
      text === source ? { tree } : parsers.reward.parse(text, settings),
  };
  const formatted = await prettier.format(source, {
    parser: "reward",
    plugins: [{ parsers: { reward }, printers }],
    printWidth: WIDTH,
  });
  if (formatted.length > MAX_SOURCE_LENGTH) {
    const limit = counted(MAX_SOURCE_LENGTH, "character");
    refuse("limit", `once formatted, ${path} would have more than the ${limit} that a file may`);
  }
  return formatted;
}
