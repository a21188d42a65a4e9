// Never make this fixture again: it is what format version 1 stored and kept of two Claude Code conversations.
import { cpSync, existsSync } from "node:fs";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { messagesOf } from "@agent-continuity/tests/conversations";
import { Gateway } from "@agent-continuity/tests/gateway";
import { useProduct } from "@agent-continuity/tests/product";

const product = useProduct("embedded");
const fixture = (name: string) => installedPath("tests/fixtures/capture-v1", name);

test("its transcripts, imported again, double nothing, make no session, and bring in only what was missed", async () => {
  cpSync(fixture("home"), product.home, { recursive: true });
  cpSync(fixture("transcripts"), path.join(product.root, ".claude/projects/-home-dev-shop"), { recursive: true });
  await product.json(["restore", fixture("backup.jsonl.gz")]);
  const [chosen, captured] = (await product.json(["list"])).sessions;
  const importAll = async (env = {}) => (await product.json(["import", "--from", "claude", "--all"], { env })).sessions;

  // Both were in the embedded store, so a server that is named now is not even asked.
  const unused = await new Gateway().open();
  const imported = await importAll({ AGENT_CONTINUITY_URL: unused.url, AGENT_CONTINUITY_TOKEN: "t" });
  await unused.close();
  expect(unused.seen).toEqual([]);
  const bySession = Object.fromEntries(imported.map((one: any) => [one.session_id, one]));
  expect(bySession).toMatchObject({ [chosen.session_id]: { added: 0 }, [captured.session_id]: { added: 1 } });
  expect((await importAll()).map(({ added }: any) => added)).toEqual([0, 0]);

  expect((await product.json(["list"])).sessions).toHaveLength(2);
  expect((await product.json(["branch-list", captured.session_id])).branches).toHaveLength(1);
  expect((await product.json(["run-list", captured.session_id])).runs).toMatchObject([{ status: "completed" }]);
  expect(await messagesOf(product, captured.session_id)).toEqual([
    "Speed up the thumbnails.",
    "Looking.",
    "They are cached now.",
    "Now the tax.",
    "The tax is done.",
    "Never delete the uploads.",
  ]);
  const packet = await product.text(["resume", captured.session_id, "--format", "text"]);
  expect(packet).toMatch(/## Latest request[^#]*(?:#\d[^#]*)?Now the tax/);
  expect(packet).toContain("Never delete the uploads.");
  expect((await product.json(["verify"])).valid).toBe(true);
  expect(existsSync(path.join(product.home, "bookmarks"))).toBe(false);
});
