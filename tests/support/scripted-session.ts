import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Product, RunOptions } from "./product.ts";

/** A new session with one run, as a script would begin it. */
export async function beginSession(product: Product, title = "A task", options?: RunOptions) {
  const { session_id: session, branch_id: branch } = await product.json(["create", "--title", title], options);
  const { run_id: run } = await product.json(["begin-run", session, "--agent", "script"], options);
  return { session: session as string, branch: branch as string, run: run as string };
}

export async function messagesOf(product: Product, session: string, args: string[] = [], options?: RunOptions) {
  const events = await product.log(session, args, options);
  return events.filter(({ type }) => type.startsWith("message.")).map(({ text }) => text);
}

export function newRepository(product: Product, remote?: string): string {
  const cwd = mkdtempSync(path.join(product.root, "repository-"));
  execFileSync("git", ["init", "--quiet"], { cwd, env: product.env });
  if (remote) execFileSync("git", ["remote", "add", "origin", remote], { cwd, env: product.env });
  return cwd;
}

/** The content of every file under a folder, joined. */
export function everythingIn(folder: string): string {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((entry) => readFileSync(path.join(entry.parentPath, entry.name), "utf8")).join("\n");
}
