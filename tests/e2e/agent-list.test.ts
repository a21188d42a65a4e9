// An agent is one folder and one line: here the command line is built again with one more in its list.
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { bundle } from "../../scripts/bundle.mjs";
import { caughtUp, messagesOf } from "../support/conversations.ts";
import { gatewayTo } from "../support/gateway.ts";
import { useProduct } from "../support/product.ts";

const product = useProduct();
const copy = path.join(product.root, "copy");
const withScribe = { bin: path.relative(installedPath("bin"), path.join(copy, "bin/agent-continuity")) };

function addToList({ onLoad }) {
  onLoad({ filter: /agents\/src\/list\.ts$/ }, ({ path: list }) => {
    const line = `import { scribe } from "${installedPath("tests/support/scribe/agent.ts")}";\n`;
    return { loader: "ts", contents: line + readFileSync(list, "utf8").replace(/,?\s*\];/, ", scribe];") };
  });
}

beforeAll(async () => {
  await bundle({
    format: "cjs",
    entryPoints: ["cli", "hook", "catch-up"].map((name) => installedPath(`apps/cli/src/entries/${name}.ts`)),
    outdir: path.join(copy, "apps/cli/dist"),
    plugins: [{ name: "one-more-agent", setup: addToList }],
  });
  for (const name of ["bin", "apps/cli/launch.cjs"])
    cpSync(installedPath(name), path.join(copy, name), { recursive: true });
  for (const name of ["apps/api", "packages", "skill", "node_modules"])
    symlinkSync(installedPath(name), path.join(copy, name));
});

test("an agent with some abilities is imported, set up and briefed, and is refused where it lacks one", async () => {
  const chat = [
    { scribed: 1, by: "person", text: "Add discount codes.", cwd: product.root },
    { scribed: 2, by: "model", text: "Starting." },
  ];
  product.write(".scribe/chats/one", chat.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const [{ session_id }] = (await product.json(["import", "--from", "scribe-cli"], withScribe)).sessions;
  expect(await messagesOf(product, session_id)).toEqual(["Add discount codes.", "Starting."]);

  expect(await product.json(["install", "scribe"], withScribe)).toMatchObject({ agents: [{ agent: "scribe" }] });
  const input = JSON.stringify({ session_id: "two", hook_event_name: "Start", cwd: product.root });
  const env = { AGENT_CONTINUITY_HOOK_WAIT_MS: "120000" };
  const reply = await product.json(["hook", "scribe"], { ...withScribe, input, env });
  expect(reply).toEqual({ tellTheModel: expect.stringContaining("Add discount codes") });

  expect(await product.text(["install", "--help"], withScribe)).toContain("scribe");
  expect(await product.text(["continue", "--help"], withScribe)).not.toContain("scribe");
  expect(await product.failure(["continue", "--with", "scribe"], withScribe)).toMatchObject({
    exit: 2,
    message: "We cannot start Scribe with a packet.",
    hint: expect.stringContaining("codex"),
  });
  await caughtUp(product);
});

test("an agent's aliases are one name over HTTP", async () => {
  const { session_id } = await product.json(["create", "--title", "Aliases"]);
  await product.text(["lease-acquire", session_id, "main", "--agent", "claude"]);
  const gateway = await gatewayTo(product);
  const answer = await fetch(`${gateway.url}/v1/sessions/${session_id}/runs`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ agent: "Claude-Code" }),
  });
  expect(await answer.json().finally(() => gateway.close())).toMatchObject({ agent: "claude" });
});
