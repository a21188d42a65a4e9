import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { installedPath } from "@agent-continuity/home/installation";
import { eventually } from "@agent-continuity/tests/eventually";
import { useProduct } from "@agent-continuity/tests/product";
import { HttpUser } from "@agent-continuity/tests/team";
import { findPostgres } from "../../infra/local/postgres.mjs";
import { findRedis } from "../../infra/local/redis.mjs";

const product = useProduct("embedded");

/** Runs the stack for as long as `use` takes, then interrupts it. */
async function withStack(use: (printed: { url: string; token: string | null }) => Promise<void>) {
  const args = [installedPath("infra/local/stack.mjs"), "--data", path.join(product.root, "stack"), "--port", "0"];
  const stack = spawn(process.execPath, args, { env: product.env });
  const [ended, logged] = [once(stack, "close"), text(stack.stderr)];
  try {
    const printed = await Promise.race([once(stack.stdout, "data"), logged]);
    if (typeof printed === "string") throw new Error(printed);
    await use(JSON.parse(printed[0]));
  } finally {
    stack.kill("SIGINT");
  }
  expect(await ended).toEqual([0, null]);
}

(findPostgres() && findRedis() ? test : test.skip)(
  "the local stack prints a first token once, and keeps its data",
  async () => {
    // Under root, Postgres runs as another user, who must be able to pass through.
    chmodSync(product.root, 0o711);
    let firstToken: string;

    await withStack(async ({ url, token }) => {
      firstToken = token!;
      const admin = new HttpUser(url, firstToken);
      await (await admin.startTask({ title: "Outlive a restart" })).say("hello");
      await eventually(async () => expect(await admin.metric("projection_lag_events")).toBe(0));
    });

    await withStack(async ({ url, token }) => {
      expect(token).toBeNull();
      const { sessions } = (await new HttpUser(url, firstToken).get("/v1/sessions")).body;
      expect(sessions).toMatchObject([{ title: "Outlive a restart" }]);
    });
  },
);
