// Where the work of a folder goes, who can see it there, and how to change that.
import type { Client } from "@agent-continuity/client/client";
import { projectAt } from "@agent-continuity/client/project";
import { EMBEDDED } from "@agent-continuity/client/target";
import { readConfig } from "@agent-continuity/home/config";
import { loginAt } from "@agent-continuity/home/login";
import { isOptedIn, isPaused, readConsent } from "../ingest/consent.ts";
import { storeForNewWork } from "../ingest/where.ts";

export interface Audience {
  /** The store that a conversation begun here now is recorded in. */
  store: string;
  project: string;
  visible_to: "you" | "project" | "database";
  summary: string;
  to_change: string;
}

const SET_VISIBILITY = "agent-continuity config set capture.visibility --value";

export async function audienceAt(client: Client, cwd: string): Promise<Audience> {
  const { address, kind } = (await storeForNewWork(client, cwd)).store;
  const project = projectAt(client.home, cwd);
  const subject = subjectAt(client.home, cwd);
  const say = (visible_to: Audience["visible_to"], where: string, to_change: string) => {
    return { store: address, project, visible_to, summary: `${subject} ${where}.`, to_change };
  };
  if (address === EMBEDDED) {
    const share =
      client.store.kind === "remote"
        ? `\`handoff\` or \`push\` moves one to ${client.store.address}. \`login\` in a repository sends all of its new ones.`
        : "To share them with a team, run `agent-continuity login URL` in the repository.";
    return say("you", "stay on this machine, where only you can read them", share);
  }
  if (kind === "local") {
    const where = `go to ${address}, where whoever may use that database can read them`;
    return say("database", where, "Unset AGENT_CONTINUITY_DATABASE_URL to keep them on this machine.");
  }
  const stayHere = `${wayOut(client.home, cwd, address)} keeps them on this machine, and \`capture pause\` keeps them out altogether.`;
  return readConfig(client.home).capture.visibility === "private"
    ? say(
        "you",
        `go to ${address}, private until you share them or hand them off`,
        `\`${SET_VISIBILITY} project\` shares them. ${stayHere}`,
      )
    : say(
        "project",
        `go to ${address}, where everyone in ${project} can read them`,
        `\`${SET_VISIBILITY} private\` keeps them to you. ${stayHere}`,
      );
}

function subjectAt(home: string, cwd: string): string {
  const consent = readConsent(home);
  if (isPaused(consent)) return "Capture is paused. After `capture resume`, new conversations here";
  if (isOptedIn(consent, cwd)) return "New conversations here";
  return "Nothing is captured here until `install`. New conversations that a command records";
}

function wayOut(home: string, cwd: string, server: string): string {
  const scope = loginAt(home, cwd, server)?.scope;
  const steps = [
    process.env.AGENT_CONTINUITY_URL && "Unsetting AGENT_CONTINUITY_URL",
    scope !== undefined && scope !== "global" && "`logout`",
    readConfig(home).server !== undefined && "`logout --global`",
  ];
  return steps.filter(Boolean).join(" with ") || "Leaving out --server";
}
