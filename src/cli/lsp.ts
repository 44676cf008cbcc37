import { once } from "node:events";
import { Option, type Command } from "commander";

export function addLsp(program: Command): void {
  program
    .command("lsp")
    .description("run the language server, on standard input and output")
    // Editors pass these two flags. `vscode-languageserver` reads the second itself.
    .addOption(new Option("--stdio").hideHelp())
    .addOption(new Option("--clientProcessId <id>").hideHelp())
    .action(async () => {
      // The server is loaded on demand, so that scoring does not wait for it.
      (await import("../editor/server.js")).serve();
      await once(process.stdin, "close");
    });
}
