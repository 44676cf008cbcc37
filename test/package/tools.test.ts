/** The set-ups of `docs/guide/editors.md`, in the real tools. */

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { examplesOf } from "../docs/pages.js";
import { Client } from "../editor/client.js";
import { pythonOf } from "../python/environment.js";
import { folderWith } from "../support/scoring.js";
import { freshClone, fromCondaForge, run } from "./parts.js";

const documented = (name: string) =>
  examplesOf("docs/guide/editors.md").find(({ file }) => file === name).text;
const [SOUND, HACKABLE] = ["recipes/outcome.reward", "examples/bonus.reward"].map((path) =>
  readFileSync(path, "utf8"),
);

function attempt(cwd: string, command: string, args: string[], env = {}) {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    timeout: 500_000,
  });
  return { status, printed: stdout + stderr };
}

test("actionlint passes the example workflow, and the action's steps check a repository", () => {
  const workflow = documented("rewards.yml");
  const cwd = folderWith({
    ".github/workflows/rewards.yml": workflow,
    "rewards/a.reward": SOUND,
    "$(exit) b.reward": HACKABLE,
  });
  const action = join(cwd, ".github/actions/rewardc");
  mkdirSync(join(action, ".."));
  renameSync(freshClone(), action);
  run(cwd, "git", "init", "--quiet");

  const actionlint = join(fromCondaForge("actionlint=1.7.12"), "actionlint");
  expect(attempt(cwd, actionlint, [])).toEqual({ status: 0, printed: "" });
  writeFileSync(join(cwd, ".github/workflows/rewards.yml"), workflow.replace("paths:", "path:"));
  expect(attempt(cwd, actionlint, []).printed).toContain('input "path" is not defined');

  const { inputs, runs } = parse(readFileSync(join(action, "action.yml"), "utf8"));
  const take = (step, given = {}) => {
    const filled = (text: string) =>
      text.replace(/\$\{\{ inputs\.(\w+) \}\}/, (_, name) => given[name] ?? inputs[name].default);
    const env = Object.entries<string>(step.env ?? {}).map(([name, text]) => [name, filled(text)]);
    return attempt(cwd, "bash", ["-eo", "pipefail", "-c", step.run], {
      ...Object.fromEntries(env),
      GITHUB_ACTION_PATH: action,
    });
  };
  const [build, check] = runs.steps;
  expect(take(build)).toMatchObject({ status: 0 });
  expect(take(check, parse(workflow).jobs.rewards.steps[1].with)).toMatchObject({ status: 0 });
  expect(take(check)).toEqual({
    status: 1,
    printed: expect.stringContaining("::warning file=$(exit) b.reward"),
  });
  expect(take(check, { paths: "rewards\n$(exit) b.reward\n", strict: "false" })).toEqual({
    status: 0,
    printed: expect.stringContaining("2 files"),
  });
});

test("pre-commit runs the hooks from a local clone", () => {
  const config = documented(".pre-commit-config.yaml")
    .replace("/PATH/TO/THE/CLONE", resolve("."))
    .replace("COMMIT", run(".", "git", "rev-parse", "HEAD").trim());
  const cwd = folderWith({
    ".pre-commit-config.yaml": config,
    "a.reward": SOUND,
    "b.reward": HACKABLE.replace("goal =", "goal  ="),
  });
  run(cwd, "git", "init", "--quiet");
  const [python, PRE_COMMIT_HOME] = [pythonOf("hooks"), folderWith()];
  const hooks = (file: string) =>
    attempt(cwd, python, ["-m", "pre_commit", "run", "--files", file], { PRE_COMMIT_HOME });
  run(cwd, "git", "add", ".");

  expect(hooks("a.reward")).toEqual({
    status: 0,
    printed: expect.stringMatching(/(?:rewardc \w+\.+Passed\n){3}/),
  });
  expect(hooks("b.reward")).toEqual({
    status: 1,
    printed: expect.stringMatching(/fmt\.+Failed.*check\.+Failed.*failure_can_win/s),
  });
  expect(readFileSync(join(cwd, "b.reward"), "utf8")).toBe(HACKABLE);
});

test("the extension packs, with all that it names and a server that needs nothing installed", async () => {
  const folder = folderWith();
  run(".", "npm", "run", "vsix");
  run(".", "python3", "-m", "zipfile", "--extract", "dist/rewardc.vsix", folder);
  const read = (path: string) => readFileSync(join(folder, "extension", path), "utf8");
  const { main, contributes } = JSON.parse(read("package.json"));
  expect(JSON.parse(read(contributes.grammars[0].path)).scopeName).toBe(
    contributes.grammars[0].scopeName,
  );
  expect(JSON.parse(read(contributes.languages[0].configuration)).comments.lineComment).toBe("#");

  const [, server] = /asAbsolutePath\("(.*?)"\)/.exec(read(main));
  const client = await new Client([join(folder, "extension", server), "--stdio"]).start();
  expect(await client.open("untitled:a", `${HACKABLE} `)).toMatchObject([
    { code: "failure_can_win" },
  ]);
  expect(await client.ask("formatting", "untitled:a", {})).toMatchObject([{ newText: HACKABLE }]);
  expect(await client.stop()).toBe(0);
});

test("Neovim shows the lints of a package that is installed from a git URL", () => {
  const WAIT = `lua vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)
    for _, found in ipairs(vim.diagnostic.get(0)) do io.write(found.code) end`.replace("\n", "");
  const cwd = folderWith({
    "package.json": "{}",
    "init.lua": documented("init.lua"),
    "a.reward": HACKABLE,
  });
  run(cwd, "npm", "install", `git+${pathToFileURL(resolve("."))}`);
  const nvim = join(fromCondaForge("nvim=0.12.2"), "nvim");
  const args = [
    "--headless",
    "-n",
    "-i",
    "NONE",
    "-u",
    "init.lua",
    "a.reward",
    "-c",
    WAIT,
    "-c",
    "quit",
  ];
  expect(attempt(cwd, nvim, args, { XDG_STATE_HOME: folderWith() })).toEqual({
    status: 0,
    printed: "failure_can_win",
  });
});
