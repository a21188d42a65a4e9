import { agentsWith } from "@agent-continuity/agents/agents";
import type { Problem } from "@agent-continuity/agents/settings/agent-settings";
import type { Client } from "@agent-continuity/client/client";
import type { SpoolStatus } from "@agent-continuity/client/spool/upkeep";
import { VERSION } from "@agent-continuity/home/installation";
import type { Surroundings } from "../../surroundings.ts";
import { projectAt } from "@agent-continuity/client/project";
import { type Audience, audienceAt } from "../audience.ts";
import { type AgentStatus, checkAgent } from "./check-agent.ts";
import { type CaptureHealth, checkCapture, NO_CAPTURE } from "./check-capture.ts";
import { checkHome } from "./check-home.ts";
import { checkSpool, NO_SPOOL } from "./check-spool.ts";
import { checkServer, NO_SERVER, type ServerStatus } from "./check-store.ts";
import { checkTranscripts, type Skipped } from "./check-transcripts.ts";
import { attempt } from "./finding.ts";

export interface Diagnosis {
  healthy: boolean;
  version: string;
  home: string;
  project: string | null;
  /** Null when the store or the settings give no answer. */
  audience: Audience | null;
  agents: AgentStatus[];
  capture: Omit<CaptureHealth, "conversations">;
  not_understood: Skipped[];
  spool: SpoolStatus;
  server: ServerStatus;
  problems: Problem[];
}

/** `connect` is called here, since a damaged config makes it throw. */
export async function diagnose(around: Surroundings, connect: () => Client): Promise<Diagnosis> {
  const home = checkHome(around.home);
  const project = await attempt<string | null>(
    () => ({ status: projectAt(around.home, around.cwd), problems: [] }),
    null,
  );
  // Before the spool, which any request delivers first.
  const server = await attempt(() => checkServer(connect()), NO_SERVER);
  const audience = server.status.user === null ? null : await audienceAt(connect(), around.cwd).catch(() => null);
  const spool = await attempt(() => checkSpool(around.home, server.status), NO_SPOOL);
  const capture = await attempt(() => checkCapture(around), NO_CAPTURE);
  const transcripts = await attempt(() => checkTranscripts(around.home), []);
  const { conversations, ...captureStatus } = capture.status;
  const perAgent = await Promise.all(agentsWith("settings").map((agent) => checkAgent(agent, around, conversations)));

  const found = [home, project, server, spool, capture, transcripts, ...perAgent].flatMap(({ problems }) => problems);
  const problems = [...new Map(found.map((problem) => [problem.message, problem])).values()];
  return {
    healthy: problems.length === 0,
    version: VERSION,
    home: around.home,
    project: project.status,
    audience,
    agents: perAgent.map(({ status }) => status),
    capture: captureStatus,
    not_understood: transcripts.status,
    spool: spool.status,
    server: server.status,
    problems,
  };
}
