// Alice's Claude Code is cut off. Bob carries on with Codex in his own clone, through the team's server.
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { folderContents } from "@agent-continuity/workspace/testing/folder-contents";
import { caughtUp, messagesOf } from "../support/conversations.ts";
import { useTeamServer } from "../support/team.ts";
import { ScriptedModel } from "./model/scripted-model.ts";
import { HEADLESS, runClaude, setUpAgents } from "./real-agents.ts";

const GOAL = "Add discount codes to the cart.";
const PROGRESS = "The parser is committed. Next step: refuse expired codes.";
const NOTE = "The logo is a placeholder.";
const WORK = [
  "echo parse > codes.js",
  "git add codes.js",
  "git -c user.name=Alice -c user.email=alice@example.com commit --quiet --message 'Parse codes'",
  "echo two > a.txt",
  String.raw`printf '\000\377' > logo.bin`,
].join(" && ");

const team = useTeamServer();
const { alice: hers, bob: his } = useClones().team();
let model: ScriptedModel;

beforeAll(async () => void (model = await ScriptedModel.start()));
afterAll(() => model.stop());

test("the task goes from one user and clone to another, and the trees come out equal", async () => {
  const [alice, bob] = [await team.member("alice"), await team.member("bob")];
  setUpAgents(alice, model.url, hers.root);
  setUpAgents(bob, model.url, his.root);
  await alice.text(["install", "claude", "--global"]);

  model.play({ say: PROGRESS, shell: WORK }, "usage limit");
  await runClaude(alice, hers.root, GOAL);
  await caughtUp(alice);
  const { session_id } = await alice.json(["handoff", "--to", "bob", "--note", NOTE], { cwd: hers.root });

  model.play({ say: "I have it." });
  await bob.text(["continue", session_id, "--with", "codex", "--apply", "--", ...HEADLESS.codex], { cwd: his.root });

  expect([GOAL, "refuse expired codes", NOTE].filter((words) => !model.requests[0]?.includes(words))).toEqual([]);
  expect(Object.keys(folderContents(his.root)).sort()).toEqual(["a.txt", "codes.js", "logo.bin"]);
  expect(folderContents(his.root)).toEqual(folderContents(hers.root));
  expect(his.git("rev-parse", "HEAD")).toBe(hers.git("rev-parse", "HEAD"));
  expect(await messagesOf(bob, session_id)).toEqual([GOAL, PROGRESS, "I have it."]);
});
