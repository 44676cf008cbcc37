import { workspace, type ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";

export async function activate(context: ExtensionContext): Promise<void> {
  const fileEvents = workspace.createFileSystemWatcher("**/*.reward");
  const client = new LanguageClient(
    "rewardc",
    { module: context.asAbsolutePath("dist/lib/server.mjs"), transport: TransportKind.stdio },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "reward" })),
      synchronize: { fileEvents },
    },
  );
  context.subscriptions.push(fileEvents, client);
  await client.start();
}
