import { chooseSession, type Choice, findCandidates } from "@agent-continuity/client/choose-session";
import type { Client } from "@agent-continuity/client/client";
import { projectAt } from "@agent-continuity/client/project";
import { capturedConversations } from "../ingest/conversations.ts";
import { nearnessTo, type PlacedTask, tasksNear } from "./nearby.ts";

export interface StoredTask extends PlacedTask {
  isOpen: boolean;
  /** For the store that has it. */
  client: Client;
}

/** The caller's sessions of this folder's project. */
export async function storedTasks(home: string, stores: Client[], cwd: string): Promise<StoredTask[]> {
  const project = projectAt(home, cwd);
  const captured = capturedConversations(home);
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
  const tasks = (await Promise.all(stores.map(tasksIn))).flat();
  return tasks.some(({ isOpen }) => isOpen) ? tasks.filter(({ isOpen }) => isOpen) : tasks;
}

/** For a command that only reads the store, and so looks for no transcript. */
export async function chooseStoredTask(
  home: string,
  stores: Client[],
  cwd: string,
): Promise<Choice<StoredTask> & { among: number }> {
  const tasks = await storedTasks(home, stores, cwd);
  return { ...chooseSession(tasksNear(tasks, cwd), nearnessTo(cwd)), among: tasks.length };
}
