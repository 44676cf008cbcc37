import { once } from "node:events";
import { Option, type Command } from "commander";

export function addLsp(program: Command): void {
  program
    .command("lsp")
    .description("run the language server, on standard input and output")
    // Many clients add it.
    .addOption(new Option("--stdio").hideHelp())
    .action(async () => {
      // Loaded on demand, so that scoring does not wait for it.
      (await import("../editor/server.js")).serve();
      await once(process.stdin, "close");
    });
}
