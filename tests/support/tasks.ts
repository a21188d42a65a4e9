// Tasks as people have them: an agent's turns in a real clone, and what then stands in that clone.
import { setTimeout as sleep } from "node:timers/promises";
import type { Clone } from "@agent-continuity/workspace/testing/clones";
import { folderContents } from "@agent-continuity/workspace/testing/folder-contents";
import { caughtUp, ClaudeConversation } from "./conversations.ts";
import type { Product } from "./product.ts";
import { continueWith } from "./stand-in.ts";

/** Longer than a tick of the file system's clock. */
const TICK_MS = 15;

/** One turn, in which the agent does `act`. */
export async function work(conversation: ClaudeConversation, prompt: string, act: () => unknown = () => {}) {
  await sleep(TICK_MS);
  conversation.user(prompt);
  await sleep(TICK_MS);
  act();
  conversation.assistant("Done.");
  return conversation;
}

/** The same with hooks installed, which record the work as the turn ends. */
export async function turn(conversation: ClaudeConversation, prompt: string, act?: () => unknown) {
  await (await work(conversation, prompt, act)).hook("Stop");
  await caughtUp(conversation.product);
}

/** Begins a task with one turn, and gives its session. */
export async function beginTask(product: Product, cwd: string, prompt: string, act: () => unknown) {
  const conversation = new ClaudeConversation(product, cwd);
  await turn(conversation, prompt, act);
  const { sessions } = await product.json(["list"], { cwd });
  return { conversation, id: sessions.find(({ title }: any) => title === prompt).session_id as string };
}

/** Takes a task up with `continue`. The agent does `act` where it was started, and exits. */
export async function takeUp(product: Product, cwd: string, args: string[], act: (cwd: string) => unknown = () => {}) {
  const agent = await continueWith(product, "claude", cwd, ...args);
  const conversation = await work(new ClaudeConversation(product, agent.cwd), agent.prompt, () => act(agent.cwd));
  const { stderr } = await agent.exit();
  return { conversation, cwd: agent.cwd, packet: agent.prompt, stderr };
}

/** All that makes a tree's work: its commits, what is staged, and its files. */
export function workIn(clone: Clone) {
  return { head: clone.repository.head, staged: clone.git("write-tree"), files: folderContents(clone.root) };
}

/** All that a refusal must leave alone. */
export function everythingIn(clone: Clone) {
  return { ...workIn(clone), branch: clone.repository.branch, refs: clone.git("for-each-ref", "refs/heads") };
}
