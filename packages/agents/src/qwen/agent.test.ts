import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { OutputReader } from "../output-reader.ts";
import { factsIn, fixture, jsonLines, ofType, sampleFile, useScratchFolder } from "../transcript/testing/files.ts";
import { hooks } from "./hooks.ts";
import { launcher } from "./launch.ts";
import { settings } from "./settings.ts";
import { stream } from "./stream.ts";

const folderWith = useScratchFolder();
const textOf = (name) => readFileSync(fixture(`qwen/${name}`), "utf8");
const streamed = (name): any[] => new OutputReader(stream.reader()).write(textOf(`stream/${name}.jsonl`));

test("the prompt's hook after a round of tools is no prompt", () => {
  const calls = textOf("hooks.jsonl")
    .trim()
    .split("\n")
    .map((line) => hooks.read(JSON.parse(line))!);
  expect(calls.map(({ moment, contextEvent }) => `${moment}${contextEvent ? "+" : ""}`).join(" ")).toBe(
    "started+ prompted+ worked+ turn_ended worked compacted+ turn_ended closed",
  );
  expect(calls.flatMap(({ ending }) => ending?.detail ?? [])).toEqual(["401 Incorrect API key provided."]);
});

test("a conversation that is branched has its context already", () => {
  const payload = { hook_event_name: "SessionStart", source: "branch", session_id: "s", cwd: "/" };
  expect(hooks.read(payload)).toMatchObject({ moment: "worked", contextEvent: null });
});

test("the stream tells what the transcript does, and an error is no reply", async () => {
  const [steps, facts] = [streamed("main"), await factsIn(sampleFile("bb463bce"))];
  const codes = (all) => ofType(all, "tool.returned").map(({ exit_code }) => exit_code);

  for (const type of ["message.assistant", "tool.called", "plan.updated", "usage.reported", "run.finished"]) {
    expect(ofType(steps, type)).toEqual(ofType(facts, type));
  }
  expect(codes(steps)).toEqual(codes(facts));
  expect(streamed("error").slice(2)).toMatchObject([{ status: "failed", detail: expect.stringContaining("401") }]);
});

test("in a terminal the packet is submitted through a file, at each start until Qwen Code has sent it", async () => {
  const start = { packet: "see @.env", cwd: "/", folder: folderWith({}), env: {}, hasTerminal: true, dryRun: false };
  const { args, files = {} } = await launcher.launch({ ...start, args: ["-m", "x"] });
  const [input, events] = [args[3]!, args[5]!];
  const submitted = () => readFileSync(input, "utf8").split("\n").filter(Boolean);
  const started = (uuid) => jsonLines([{ type: "system", subtype: "session_start", uuid }]);
  for (const [file, text] of Object.entries(files)) writeFileSync(file, text);
  await sleep(300);

  expect(args).toEqual(["-m", "x", "--input-file", input, "--json-file", events]);
  expect(submitted()).toEqual([]);
  for (const count of [1, 2]) {
    writeFileSync(events, started(count));
    while (submitted().length < count) await sleep(50);
  }
  writeFileSync(events, started(3) + jsonLines([{ type: "user" }]));
  await sleep(300);
  expect(submitted()).toEqual(Array(2).fill(JSON.stringify({ type: "submit", text: String.raw`see \@.env` })));
  expect(await launcher.launch({ ...start, args: ["-p"] })).toEqual({ args: ["-p"], input: "see @.env" });
});

test.each([
  [{}, []],
  [{ security: { folderTrust: { enabled: true } } }, ["Qwen Code does not trust this folder yet."]],
  [{ disableAllHooks: true }, ["Qwen Code's hooks are turned off."]],
])("with the settings %j, what stops a repository's hooks is %j", (own, problems) => {
  const scope = { project: "/shop", userHome: folderWith({ ".qwen/settings.json": JSON.stringify(own) }), env: {} };
  expect(settings.distrust(scope, "/shop").map(({ message }) => message)).toEqual(problems);
});
