import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { markPacket, packetOrigin, stripPackets } from "@agent-continuity/core/packet/marker";
import { useScratchFolder } from "../transcript/testing/files.ts";
import { launcher } from "./launch.ts";

const folderWith = useScratchFolder();
const ORIGIN = { session_id: `sess_${"a".repeat(32)}`, branch_id: `br_${"b".repeat(32)}` };
const packet = markPacket("## Goal\nA private matter.", `${ORIGIN.session_id} ${ORIGIN.branch_id}`);
const START = { packet, cwd: "/shop", folder: "/launch", env: {}, hasTerminal: true, dryRun: false };

test.each([
  [["-p"], [], ""],
  [["-p", "--model", "x"], ["--model", "x"], ""],
  [["-s", "--prompt", "Be brief.", "--yolo"], ["-s", "--yolo"], "Be brief."],
  [["--prompt=Be brief."], [], "Be brief."],
])("%j pipes the packet, since a prompt among the arguments would take its place", async (given, args, words) => {
  const launch = await launcher.launch({ ...START, args: given });
  expect([launch.args, packetOrigin(launch.input), stripPackets(launch.input)]).toEqual([args, ORIGIN, words]);
});

test("in a terminal a hook gives the packet once, and the first prompt has only its mark and the user's words", async () => {
  const [folder, whole] = [folderWith({}), `${packet}\nAdd codes.`];
  const { args, files } = await launcher.launch({ ...START, packet: whole, folder, args: [] });
  for (const [file, text] of Object.entries(files)) writeFileSync(file, text);
  const [{ bash, env }] = JSON.parse(files[`${folder}/hooks.json`]).hooks.UserPromptSubmit;
  const hook = () =>
    execFileSync("sh", ["-c", bash], { env: { ...process.env, ...env }, input: "{}", encoding: "utf8" });

  expect([JSON.parse(hook()), hook()]).toEqual([{ modifiedPrompt: whole }, ""]);
  expect(args.join()).not.toContain("private matter");
  expect([packetOrigin(args.at(-1)), stripPackets(args.at(-1))]).toEqual([ORIGIN, "Add codes."]);
});
