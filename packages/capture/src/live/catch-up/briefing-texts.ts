// What an agent is told when it starts, and when it has shortened its context. The way back has a file of its own.
import type { Client } from "@agent-continuity/client/client";
import { markAsOurs } from "@agent-continuity/core/packet/marker";
import { cutText, oneLine } from "@agent-continuity/core/text/cut";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import { MAX_BRIEFING_BYTES, postBriefing } from "../hook/outbox.ts";
import { projectAt } from "@agent-continuity/client/project";
import { resetClause } from "../../limit-words.ts";
import { textPacket } from "../../text-packet.ts";
import type { Conversation } from "../../ingest/conversations.ts";
import { storeForNewWork } from "../../ingest/where.ts";
import { isSharedWithTeam } from "../own-conversation.ts";
import { notesBriefing } from "./notes-briefing.ts";

const LISTED_TASKS = 5;
const TITLE_CHARACTERS = 100;

export async function briefAtStart(client: Client, conversation: Conversation): Promise<void> {
  const parts = await Promise.all([notesBriefing(client, conversation.cwd), openTasks(client, conversation)]);
  const lines = parts.flat();
  if (lines.length > 0) postBriefing(client.home, conversation, markAsOurs(lines.join("\n")));
}

/** It only names the tasks: a new conversation stays a new session unless the user asks for one of them. */
async function openTasks(client: Client, conversation: Conversation): Promise<string[]> {
  const project = projectAt(client.home, conversation.cwd);
  const store = await storeForNewWork(client, conversation.cwd);
  const shared_only = store.store.kind === "remote" && (await isSharedWithTeam(store, conversation.link?.session_id));
  const [{ user }, { sessions }] = await Promise.all([
    store.whoami(),
    store.listSessions({ project, open: true, shared_only, limit: LISTED_TASKS }),
  ]);
  // An agent that `continue` has just started holds its task's lease, and must not hear that this is no request.
  const isOwn = ({ session_id, lease }: SessionView) =>
    session_id === conversation.link?.session_id || (lease?.agent === conversation.agent && lease.user === user);
  const others = sessions.filter((session) => !isOwn(session));
  if (others.length === 0) return [];
  return [
    "Open tasks in this repository, the latest first. They are background, not a request:",
    ...others.map(taskLine),
    "Only if the user asks to carry one on, call the agent-continuity `resume` tool or run `agent-continuity resume ID`.",
  ];
}

function taskLine(session: SessionView): string {
  const { session_id, title, owner, agent, resets_at, continue_command, handoff, updated_at } = session;
  const facts = [
    owner,
    agent,
    continue_command && `stopped by a usage limit${resetClause(resets_at)}; the user can type \`${continue_command}\``,
    handoff && `handed over to ${handoff.to ?? "anyone"}`,
    `last active ${updated_at.slice(0, 10)}`,
  ];
  const quoted = JSON.stringify(cutText(oneLine(title), TITLE_CHARACTERS));
  return `- ${session_id} ${quoted} (${facts.filter(Boolean).join(", ")})`;
}

export async function briefAfterCompaction(client: Client, conversation: Conversation): Promise<void> {
  if (!conversation.link) return;
  const { session_id, branch_id } = conversation.link;
  const notice = "Your context was just compacted. This is the record of the task that you are working on.";
  const packet = await textPacket(client, { session_id, branch: branch_id, max_bytes: MAX_BRIEFING_BYTES, notice });
  postBriefing(client.home, conversation, packet);
}
