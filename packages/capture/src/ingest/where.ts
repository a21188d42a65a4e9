// Which store a conversation goes to. Only a team's own work, begun since the login, goes to its server unasked.
import { existsSync } from "node:fs";
import type { Client } from "@agent-continuity/client/client";
import { projectAt } from "@agent-continuity/client/project";
import { EMBEDDED } from "@agent-continuity/client/target";
import { bindingAt, readConfig } from "@agent-continuity/home/config";
import { repositoryKey } from "@agent-continuity/home/work-tree";
import { loginAt } from "@agent-continuity/home/login";
import type { Conversation } from "./conversations.ts";
import { firstStored } from "./destination.ts";
import type { Opening } from "./opening.ts";
import { embeddedBeside, findSession, moveToServer } from "./two-stores.ts";

/** The store that a conversation begun now in this folder would go to. */
export async function storeForNewWork(client: Client, cwd: string): Promise<Client> {
  const there = client.with({ cwd });
  return there.store.kind === "local" || (await isTeamsWork(there, cwd)) ? there : client.with({ local: true });
}

async function isTeamsWork(server: Client, cwd: string): Promise<boolean> {
  const { home } = server;
  // The clone that was there may have been anyone's.
  if (!existsSync(cwd)) return false;
  const scope = loginAt(home, cwd, server.store.address)?.scope;
  if (scope === "repository") return true;
  // A project that was set for every folder outside a repository, or for another clone, says nothing of this one.
  const isSetForOthers = repositoryKey(cwd) === null || scope === "former clone";
  if (isSetForOthers && bindingAt(readConfig(home), cwd).project !== undefined) return false;

  const project = projectAt(home, cwd);
  const { role, projects } = await server.whoami();
  if (role === "reader") return false;
  return (
    projects?.includes(project) ?? (await server.listSessions({ project, all: true, limit: 1 })).sessions.length > 0
  );
}

/** The store of a conversation that was captured or discovered. */
export async function storeFor(client: Client, opening: Opening, known: Partial<Conversation>): Promise<Client> {
  const { name, first, ownSessionId } = opening;
  const embedded = client.with({ local: true });
  if (known.store === EMBEDDED) return embedded;
  if (known.store === client.store.address) return client;
  const there = client.with({ cwd: name.cwd });
  if (there.store.kind === "local" || known.store === there.store.address) return there;
  if (known.store !== undefined) return embedded;

  const bound = known.boundTo?.session_id;
  if (bound !== undefined && (await findSession(there, bound))) return there;
  const beside = embeddedBeside(there);
  if (bound !== undefined && beside && (await findSession(beside, bound))) return embedded;

  if (!(await isTeamsWork(there, name.cwd))) return embedded;
  const sinceMs = await sharingSinceMs(there, name.cwd);
  const isNew = sinceMs === undefined || Date.parse(first.at ?? "") >= sinceMs;
  return isNew || (await findSession(there, ownSessionId)) || (await firstStored([there], opening)) ? there : embedded;
}

/** Where only the environment names the server there was no login, but nobody meant to share before they had a token. */
async function sharingSinceMs(server: Client, cwd: string): Promise<number | undefined> {
  const login = loginAt(server.home, cwd, server.store.address);
  if (login) return login.sinceMs;
  const { token_created_at } = await server.whoami();
  return token_created_at ? Date.parse(token_created_at) : undefined;
}

/** For a conversation that is sent on purpose. What the embedded store has of it moves first, with its erasures. */
export async function bringAlong(client: Client, sessionId: string, project: string | undefined): Promise<void> {
  const embedded = embeddedBeside(client);
  if (!embedded || (await findSession(client, sessionId)) || !(await findSession(embedded, sessionId))) return;
  await moveToServer(client, sessionId, project);
}
