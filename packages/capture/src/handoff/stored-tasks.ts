import { chooseSession, type Choice, findCandidates } from "@agent-continuity/client/choose-session";
import type { Client } from "@agent-continuity/client/client";
import { projectAt } from "@agent-continuity/client/project";
import { capturedConversations } from "../ingest/conversations.ts";
import { storesOf } from "../ingest/two-stores.ts";
import { nearnessTo, type PlacedTask, tasksNear } from "./nearby.ts";

export interface StoredTask extends PlacedTask {
  isOpen: boolean;
  /** For the store that has it. */
  client: Client;
}

/** The caller's sessions of this folder's project, in the server and in the embedded store. */
export async function storedTasks(given: Client, cwd: string): Promise<StoredTask[]> {
  const project = projectAt(given.home, cwd);
  const captured = capturedConversations(given.home);
  const tasksIn = async (client: Client) => {
    const candidates = await findCandidates(client, project);
    const { sessions: real } = await client.listSessions({ project, mine: true, open: true });
    return candidates.map((session): StoredTask => {
      const own = captured.filter(({ link }) => link?.session_id === session.session_id);
      // What was handed over may have been anywhere since it was last here.
      const [latest] = session.handoff ? [] : own;
      const headless = own.length > 0 && own.every((conversation) => conversation.headless && !conversation.boundTo);
      const isOpen = session.status === "active";
      const isChat = isOpen && !real.some(({ session_id }) => session_id === session.session_id);
      return { ...session, client, isOpen, isChat, folder: latest?.cwd, gitBranch: latest?.gitBranch, headless };
    });
  };
  const tasks = (await Promise.all(storesOf(given).map(tasksIn))).flat();
  return tasks.some(({ isOpen }) => isOpen) ? tasks.filter(({ isOpen }) => isOpen) : tasks;
}

/** For a command that only reads the store, and so looks for no transcript. */
export async function chooseStoredTask(client: Client, cwd: string): Promise<Choice<StoredTask> & { among: number }> {
  const tasks = await storedTasks(client, cwd);
  return { ...chooseSession(tasksNear(tasks, cwd), nearnessTo(cwd)), among: tasks.length };
}
