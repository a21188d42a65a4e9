import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { hex, TOKENS } from "@agent-continuity/core/redaction/testing/made-up";
import { type Gateway, gatewayTo } from "../support/gateway.ts";
import { useProduct } from "../support/product.ts";

const KEY = TOKENS["anthropic-key"];
const PASSWORD = "c0rrect-h0rse";
const IDS = `${hex(40)} 3f2b8c1e-9d4a-4c6b-8e2f-1a7b5c9d0e3f`;
const TEXT = `Use ${KEY} and postgres://app:${PASSWORD}@db/shop at ${IDS}`;
const REDACTED = `Use [REDACTED:anthropic-key] and postgres://app:[REDACTED:password]@db/shop at ${IDS}`;

const product = useProduct("embedded");
let gateway: Gateway;
beforeAll(async () => void (gateway = await gatewayTo(product)));
afterAll(() => gateway.close());

const cli = (...args: string[]) =>
  product.json(args, { env: { AGENT_CONTINUITY_HOME: `${product.root}/laptop`, AGENT_CONTINUITY_URL: gateway.url } });

/** Searches the laptop's spool and the store's own files. */
function filesHolding(text: string): string[] {
  return readdirSync(product.root, { recursive: true, encoding: "utf8" }).filter((name) => {
    const file = path.join(product.root, name);
    return statSync(file, { throwIfNoEntry: false })?.isFile() && readFileSync(file).includes(text);
  });
}

test("a key and a password reach neither disk nor wire, while a commit hash and a UUID stay", async () => {
  const { session_id } = await cli("create", "--title", TEXT);
  const { run_id } = await cli("begin-run", session_id, "--agent", "claude");
  await cli(
    "append-tool",
    run_id,
    "--name",
    "sql",
    "--arguments",
    JSON.stringify({ password: PASSWORD, note: TEXT }),
    "--text",
    TEXT,
  );
  await cli("checkpoint", session_id, "--decision", TEXT);
  await cli(
    "artifact-add",
    session_id,
    "--kind",
    "log",
    "--path",
    product.write("run.log", "ok"),
    "--meta",
    `source=${TEXT}`,
  );
  gateway.become("reset");
  expect((await cli("append-user", run_id, "--text", TEXT)).spooled).toBe(true);

  expect(filesHolding(IDS).some((name) => name.startsWith("laptop"))).toBe(true);
  expect([...filesHolding(KEY), ...filesHolding(PASSWORD)]).toEqual([]);
  gateway.become("pass");
  await cli("recover");
  expect(gateway.seen.filter(({ body }) => body.includes(KEY) || body.includes(PASSWORD))).toEqual([]);
  expect((await product.log(session_id)).at(-1).text).toBe(REDACTED);
});

test("the server redacts for a client that is not ours", async () => {
  const { session_id } = await cli("create", "--title", "Raw");
  const { run_id } = await cli("begin-run", session_id, "--agent", "curl");
  await fetch(`${gateway.url}/v1/sessions/${session_id}/runs/${run_id}/events`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ events: [{ event_id: `evt_${hex(32)}`, type: "message.user", text: TEXT }] }),
  });

  expect((await product.log(session_id)).at(-1).text).toBe(REDACTED);
  expect(filesHolding(KEY)).toEqual([]);
});

test("a pattern that may backtrack badly is not accepted as a setting", async () => {
  const failure = await product.failure(["config", "set", "redaction.patterns", "--value", "(a+)+$"]);
  expect(failure).toMatchObject({ exit: 2, message: expect.stringContaining("backtrack") });
});
