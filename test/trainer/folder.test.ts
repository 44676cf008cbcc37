/** Run folders, through the built command. */

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, describe, expect, test } from "vitest";
import { CLI, jsonLines, rewardc } from "../support/command.js";
import { folderWith } from "../support/scoring.js";
import { OUTCOME, shipped } from "./support.js";

const FILES = ["checkpoint.bin", "metrics.jsonl", "report.html", "run.json", "summary.json"];
const DOORS = readFileSync("examples/doors.js", "utf8");

/** It does something to its own process at the reset that the environment variable names. */
const TROUBLED = `import doors from "./doors.mjs";
let resets = 0;
export default { ...doors, reset(task) {
  if (++resets === Number(process.env.THROW_AT)) throw new Error("the door fell off");
  if (resets === Number(process.env.KILL_AT)) process.kill(process.pid, "SIGKILL");
  if (resets === Number(process.env.STOP_AT)) process.kill(process.pid, "SIGINT");
  if (resets === Number(process.env.WAIT_AT)) return new Promise(() => setInterval(() => {}, 1000));
  return doors.reset(task);
} };`;

let cwd: string;
beforeEach(() => {
  cwd = folderWith({ "a.reward": OUTCOME, "doors.mjs": DOORS, "world.mjs": TROUBLED });
});

const callFor = (out: string, ...flags: string[]) => [
  "train",
  "a.reward",
  "--env",
  "./world.mjs",
  "--out",
  out,
  ...flags,
];
const contents = (folder: string) =>
  Object.fromEntries(
    readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "latin1")]),
  );

function trained(out: string, ...flags: string[]) {
  const { status, stderr } = rewardc(callFor(out, ...flags), { cwd });
  expect(status, stderr).toBe(0);
  return contents(join(cwd, out));
}

test("a run writes its metrics, summary and report, and shows its progress", () => {
  const { stdout, stderr } = rewardc(callFor("runs/one", "--steps", "30"), { cwd });
  const files = contents(join(cwd, "runs/one"));
  expect(Object.keys(files)).toEqual(FILES);
  expect(JSON.parse(files["summary.json"])).toEqual({
    format: 1,
    steps: 30,
    episodes: 480,
    success: { test: 1 },
  });
  expect(
    jsonLines(files["metrics.jsonl"]).map(({ step, terms }) => [step, Object.keys(terms)]),
  ).toEqual(Array.from({ length: 30 }, (_, step) => [step, ["outcome"]]));
  expect(files["report.html"]).toContain("&#62; open ");
  expect(files["report.html"]).not.toMatch(/\b(src|href)=/);
  expect(stdout).toMatch(/test +100\.0%/);
  expect(stderr.trimEnd().split("\n")).toHaveLength(11);
});

test("what a recipe or a world says stays text in the report", () => {
  const attack = `</pre></script><script>alert('x')</script>`;
  writeFileSync(join(cwd, "doors.mjs"), DOORS.replace("The sign", attack));
  appendFileSync(join(cwd, "a.reward"), `# ${attack}`);
  expect(trained("run", "--steps", "1")["report.html"].match(/<\/?script/g)).toHaveLength(2);
});

describe("--resume ends as an unbroken run does", () => {
  const flags = ["--steps", "20", "--seed", "5"];
  let whole: ReturnType<typeof contents>;
  const unbroken = () => (whole ??= trained("whole", ...flags));

  test.each([1, 17, 200, 322])("after a kill at reset %d", (reset) => {
    const env = { ...process.env, KILL_AT: String(reset) };
    expect(rewardc(callFor(`killed-${reset}`, ...flags), { cwd, env }).signal).toBe("SIGKILL");
    expect(trained(`killed-${reset}`, ...flags, "--resume")).toEqual(unbroken());
  });

  test("after a kill in the middle of a save", () => {
    trained("torn", "--steps", "7", "--seed", "5");
    appendFileSync(join(cwd, "torn/metrics.jsonl"), '{"step":7,"episodes":128}\n{"step":8,"epi');
    writeFileSync(join(cwd, "torn/checkpoint.bin.123.partial"), "{");
    expect(trained("torn", "--steps", "20", "--resume")).toEqual(unbroken());
  });

  test("after the environment threw, which loses no finished step", () => {
    const { status, stderr } = rewardc(callFor("threw", ...flags), {
      cwd,
      env: { ...process.env, THROW_AT: "170" },
    });
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/the door fell off\n.*thrown at .*world\.mjs:4/),
    ]);
    expect(jsonLines(contents(join(cwd, "threw"))["metrics.jsonl"])).toHaveLength(10);
    expect(trained("threw", "--resume")).toEqual(unbroken());
  });

  test.skipIf(process.platform === "win32")("after Ctrl-C, which finishes the step", () => {
    trained("stopped", "--steps", "2", "--seed", "5");
    const env = { ...process.env, STOP_AT: "100" };
    const { status, stderr } = rewardc(callFor("stopped", ...flags, "--resume"), { cwd, env });
    expect([status, stderr]).toEqual([1, expect.stringContaining("stopped after 9 steps")]);
    expect(readdirSync(join(cwd, "stopped"))).toEqual([
      "checkpoint.bin",
      "metrics.jsonl",
      "run.json",
    ]);
    expect(trained("stopped", "--resume")).toEqual(unbroken());
  });

  // A limit on the size of files fails a write partway, as a full disk does.
  test.skipIf(process.platform === "win32")("after the disk was full", () => {
    const before = trained("full", "--steps", "7", "--seed", "5");
    const call = [process.execPath, CLI, ...callFor("full", "--steps", "20", "--resume")];
    const { status, stderr } = spawnSync("sh", ["-c", 'ulimit -f 2; exec "$@"', "sh", ...call], {
      cwd,
      encoding: "utf8",
    });
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/cannot write full.*--resume`\n$/s),
    ]);
    expect(contents(join(cwd, "full"))["checkpoint.bin"]).toBe(before["checkpoint.bin"]);
    expect(trained("full", "--resume")).toEqual(unbroken());
  });

  test.each(["self_guide", "mise", "ppo", "cope"])("with all that %s trains", (name) => {
    writeFileSync(join(cwd, "a.reward"), shipped(name));
    const household = (out: string, ...flags: string[]) =>
      trained(out, ...flags, "--env", "household");
    household("broken", "--steps", "5");
    expect(household("broken", "--steps", "12", "--resume")).toEqual(
      household("whole", "--steps", "12"),
    );
  });
});

describe("a folder is left as it was", () => {
  function expectRefusal(folder: string, flags: string[], message: RegExp): void {
    const before = contents(join(cwd, folder));
    const { status, stderr } = rewardc(callFor(folder, ...flags), { cwd });
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(contents(join(cwd, folder))).toEqual(before);
  }

  test.each([
    [[], /holds a run already.*--resume/s],
    [["--resume", "--seed", "1"], /`seed` is 1 now, and was 0/],
    [["--resume", "--kl", "0.5"], /`kl` is 0.5 now/],
    [["--resume", "--env", "household"], /`env` is household now/],
    [["--resume", "--steps", "2"], /at step 3 already/],
  ])("with %j", (flags, message) => {
    trained("run", "--steps", "3");
    expectRefusal("run", flags, message);
  });

  test("where it holds something else", () => {
    expectRefusal(".", ["--resume"], /is not empty/);
  });

  test.each([
    [
      "run.json",
      (text: string) => text.replace('"format": 1', '"format": 2'),
      /needs a later rewardc/,
    ],
    ["run.json", () => "{}", /no run\.json of rewardc/],
    ["checkpoint.bin", (text: string) => text.slice(0, -9), /checkpoint\.bin: it is damaged/],
    ["metrics.jsonl", (text: string) => text.slice(9), /cut short/],
  ])("where %s is not as it was written", (name, change, message) => {
    const folder = "run";
    const files = trained(folder, "--steps", "3");
    writeFileSync(join(cwd, folder, name), change(files[name]), "latin1");
    expectRefusal(folder, ["--resume"], message);
  });

  test("while another process trains in it", async () => {
    const other = spawn(process.execPath, [CLI, ...callFor("busy")], {
      cwd,
      env: { ...process.env, WAIT_AT: "17" },
    });
    try {
      while (!existsSync(join(cwd, "busy/checkpoint.bin"))) await sleep(50);
      expectRefusal("busy", ["--resume"], new RegExp(`in use by process ${other.pid}`));
    } finally {
      other.kill();
      await once(other, "exit");
    }
  });

  test("where a file that the recipe uses has changed", () => {
    writeFileSync(join(cwd, "b.reward"), "let w = 1");
    writeFileSync(join(cwd, "a.reward"), `${OUTCOME}use "./b.reward" as b metric w = b.w`);
    trained("using", "--steps", "3");
    writeFileSync(join(cwd, "b.reward"), "let w = 2");
    expectRefusal("using", ["--resume"], /its recipe has changed.*run\.json/s);
  });
});

test("a run that fails before its first step leaves the folder free", () => {
  writeFileSync(join(cwd, "a.reward"), shipped("derl_agent"));
  expect(rewardc(callFor("run"), { cwd }).stderr).toContain("does not report");
  expect(readdirSync(join(cwd, "run"))).toEqual([]);
});

test("a folder of format 1 opens whole, and its run goes on", () => {
  const fixture = contents("test/trainer/fixtures/format-1");
  writeFileSync(join(cwd, "a.reward"), JSON.parse(fixture["run.json"]).files[""]);
  cpSync("test/trainer/fixtures/format-1", join(cwd, "run"), { recursive: true });

  const again = trained("run", "--resume");
  expect(JSON.parse(again["summary.json"])).toMatchObject(JSON.parse(fixture["summary.json"]));
  const longer = trained("run", "--resume", "--steps", "31")["metrics.jsonl"];
  expect(longer.startsWith(fixture["metrics.jsonl"])).toBe(true);
  expect(jsonLines(longer).at(-1)).toMatchObject({ step: 30, episodes: 496 });
});
