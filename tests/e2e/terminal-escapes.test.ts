import { useProduct } from "@agent-continuity/tests/product";
import { countTokens } from "@agent-continuity/core/tokens/count";

/** A window title, a clipboard write, a cleared screen in 7 and in 8 bits, overwriting, and a reversed line. */
const ESCAPES = "\x1b]0;title\x07 \x1b]52;c;aGk=\x1b\\ \x1b[2J \x9b2J \x9d0;title\x9c \b\r\x7f \u202e";
const RAW = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;

const product = useProduct();
const spiked = (word: string) => `${word} canary ${ESCAPES} end`;
/** A name may hold no control character, but it may reverse a line. */
const spikedName = (word: string) => `${word}-canary-\u202e`;
let session: string;
let transcript: string;

beforeAll(async () => {
  const created = await product.json(["create", "--title", spiked("Title"), "--project", spikedName("project")]);
  session = created.session_id;
  const [agent, model] = [spikedName("agent"), spikedName("model")];
  const { run_id } = await product.json(["begin-run", session, "--agent", agent, "--model", model]);
  const file = product.write(spiked("file"), "content");
  const toolCall = ["--name", spikedName("tool"), "--arguments", JSON.stringify({ command: spiked("npm test") })];
  for (const args of [
    ["append-user", run_id, "--text", spiked("Never change the")],
    ["append-assistant", run_id, "--text", spiked("I decided to keep the").repeat(40)],
    ["append-tool", run_id, ...toolCall, "--exit-code", "1", "--text", spiked("Error:")],
    ["checkpoint", session, "--summary", spiked("A"), "--decision", spiked("B"), "--next-action", spiked("C")],
    ["artifact-add", session, "--kind", spikedName("kind"), "--path", file, "--meta", `key=${spiked("value")}`],
    ["snapshot-save", session, "--input-file", file, "--profile", spikedName("profile"), "--profile-version", "1"],
    ["handoff", session, "--note", spiked("Note")],
    ["branch-create", session, "--name", spikedName("branch"), "--no-switch"],
    ["lease-acquire", session, "main", "--agent", agent],
    ["admin", "token-create", "--user", spikedName("user"), "--role", "reader"],
  ]) {
    await product.text(args);
  }
  transcript = product.write("chat.jsonl", JSON.stringify({ role: "user", text: spiked("Imported") }));
});

const commands = () => [
  ["list", "--all"],
  ["search", "canary"],
  ["resume", transcript],
  ["admin", "token-list"],
  ["rename", session, "--title", spiked("Renamed")],
  ["expand", session, "--query", "canary"],
  ["expand", session, "--at", "4"],
  ["export", session, "--as", "markdown"],
  ["export", session, "--as", "atif"],
  ["continue", session, "--with", "claude", "--dry-run"],
  ["lease-acquire", session, "main", "--agent", "refused"],
  ...["show", "log", "probe", "resume", "checkpoint", "delete", "reopen"].map((command) => [command, session]),
  ...["run", "branch", "artifact", "snapshot"].map((kind) => [`${kind}-list`, session]),
];

test.each(["json", "text"])("no command prints a stored escape raw as %s", async (format) => {
  const faults = [];
  for (const args of commands()) {
    const { stdout, stderr } = await product.run([...args, "--format", format]);
    if (!/canary/.test(stdout + stderr)) faults.push(`${args[0]} showed no stored text: ${stdout}${stderr}`);
    if (RAW.test(stdout + stderr)) faults.push(`${args[0]} printed an escape`);
  }
  expect(faults).toEqual([]);
});

test("JSON still gives the stored text exactly, and its escapes count against the budget", async () => {
  const events = await product.log(session, ["--branch", "main"]);
  expect(events.find(({ type }) => type === "message.user").text).toBe(spiked("Never change the"));
  for (const command of [["resume"], ["expand", "--at", "4"]]) {
    expect(countTokens(await product.text([...command, session, "--budget-tokens", "600"]))).toBeLessThanOrEqual(600);
  }
});
