import { readFileSync } from "node:fs";
import { OutputReader } from "../output-reader.ts";
import { factsIn, fixture, ofType, sampleFile, useScratchFolder } from "../transcript/testing/files.ts";
import { launcher } from "./launch.ts";
import { settings } from "./settings.ts";
import { stream } from "./stream.ts";

const folderWith = useScratchFolder();
const streamed = (name, more = ""): any[] =>
  new OutputReader(stream.reader()).write(readFileSync(fixture(`pi/stream/${name}.jsonl`), "utf8") + more);

test("the stream tells what the transcript does, and each reply once", async () => {
  const [steps, facts] = [streamed("main"), await factsIn(sampleFile("07-19-02"))];

  for (const type of ["tool.called", "tool.returned", "usage.reported", "run.finished"]) {
    expect(ofType(steps, type)).toEqual(ofType(facts, type));
  }
  expect(steps.flatMap(({ text }) => text ?? [])).toEqual(["I will run the tests first.", "Fixed. 测试已通过。"]);
});

test("the stream tells a limit, though pi exits with 0, and its reset if the extension noted one", () => {
  const entry = { customType: "agent-continuity", data: { resetsAt: "2027-01-01T00:00:00.000Z" } };
  expect(streamed("limit").at(-1)).toMatchObject({ stop_reason: "usage_limit" });
  expect(streamed("limit", `${JSON.stringify({ type: "entry_appended", entry })}\n`).at(-1)).toMatchObject({
    stop_reason: "usage_limit",
    resets_at: entry.data.resetsAt,
  });
});

test("the packet is attached in a terminal, and piped otherwise", async () => {
  const start = { packet: "PACKET", cwd: "/", folder: "/my home", env: {}, hasTerminal: true, dryRun: true };
  const extension = ["--extension", expect.stringMatching(/pi\/extension\.js$/)];

  expect(await launcher.launch({ ...start, args: ["--", "be brief"] })).toEqual({
    args: [...extension, "@/my home/packet.md", "--", "be brief"],
    files: { "/my home/packet.md": "PACKET" },
  });
  expect(await launcher.launch({ ...start, args: ["-p"] })).toEqual({ args: [...extension, "-p"], input: "PACKET" });
});

test.each([
  [{}, undefined, false],
  [{}, "always", true],
  [{ "/work": true, "/work/shop": null }, undefined, true],
  [{ "/work": true, "/work/shop": false }, "always", false],
])("with the decisions %j and the default %s, a repository's trust is %s", (trust, defaultProjectTrust, isTrusted) => {
  const userHome = folderWith({
    ".pi/agent/trust.json": JSON.stringify(trust),
    ".pi/agent/settings.json": JSON.stringify({ defaultProjectTrust }),
  });
  expect(settings.distrust({ project: "/work/shop", userHome, env: {} }, "/work/shop").length === 0).toBe(isTrusted);
});
