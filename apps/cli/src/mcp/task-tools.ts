import { projectAt } from "@agent-continuity/client/project";
import { ContinuityError } from "@agent-continuity/core/errors";
import { LIMITS } from "@agent-continuity/core/limits";
import { searchKind } from "@agent-continuity/core/wire/search";
import { findRepository } from "@agent-continuity/workspace/repository";
import * as z from "zod";
import type { Context } from "../context.ts";
import { parseWhen } from "../frame/when.ts";
import { resolveId } from "../id-parameters.ts";
import { projectMeant } from "../project-filter.ts";
import { sessionOrChosen, sessionOrOwn } from "../session-choice.ts";
import { expandCursor, listSessions, searchIn, storesInView } from "../stores-in-view.ts";
import { defineTool, type RegisterTool } from "./define-tool.ts";
import { limit, project, since, user } from "./fields.ts";

const branch = z.string().optional().describe("A branch's id or name; by default the current one");
const allProjects = z.boolean().optional().describe("Look in every project");
const budget = z.number().int().min(LIMITS.minBudgetTokens).max(LIMITS.maxBudgetTokens).optional();
const optionalSession = z.string().optional().describe("By default the task that stopped or was handed over here");

const list = defineTool({
  name: "list",
  description:
    "List this repository's tasks (sessions), the latest first: who worked on each, when, and why it stopped.",
  input: z.object({
    status: z.enum(["active", "completed", "archived"]).optional(),
    project,
    all_projects: allProjects,
    limit,
  }),
  async run({ status, limit, ...where }, context) {
    const stores = await storesInView(context, "agent");
    const { sessions } = await listSessions(stores, limit, { status, project: await projectOf(where, context) });
    return JSON.stringify({
      sessions: sessions.map(
        ({ session_id, title, status, project, owner, agent, stop_reason, handoff, updated_at }) => {
          return { session_id, title, status, project, owner, agent, stop_reason, handoff, updated_at };
        },
      ),
    });
  },
});

const resume = defineTool({
  name: "resume",
  description:
    "Get what you need to carry a task on: its goal, rules, decisions, failures, next step and latest turns. " +
    "The answer ends with a cursor for `expand`.",
  input: z.object({
    session_id: optionalSession,
    branch,
    brief: z.boolean().optional().describe("Leave out the latest turns, to check that this is the right task"),
    budget_tokens: budget.describe("The most that the answer may take: by default 1600, or 600 when brief"),
  }),
  async run({ session_id, brief, ...request }, context) {
    const head_commit = findRepository(context.cwd)?.head ?? undefined;
    const session = await sessionOf(session_id, context);
    return textOf(
      await context.client[brief ? "probe" : "resume"]({ ...request, ...session, head_commit, format: "text" }),
    );
  },
});

const expand = defineTool({
  name: "expand",
  description:
    "Get more of one task's history when `resume` lacks a fact: what matches a query, what surrounds a position, " +
    "or else older turns. With a cursor, nothing that you have seen is repeated.",
  input: z.object({
    cursor: z.string().optional().describe("From the last `resume` or `expand`"),
    session_id: optionalSession.describe("The task, if you have no cursor"),
    branch,
    query: z.string().optional().describe("Words that the missing fact would contain"),
    at: z.number().int().min(1).optional().describe("An event's position"),
    budget_tokens: budget.describe("The most that the answer may take: by default 1600"),
  }),
  async run({ cursor, session_id, branch, ...wanted }, context) {
    const request = { ...wanted, format: "text" } as const;
    if (cursor) return textOf(await expandCursor(context.client, { ...request, cursor }));
    const session = await sessionOf(session_id, context);
    return textOf(await context.client.expand({ ...request, branch, session_id: session.session_id }));
  },
});

const search = defineTool({
  name: "search",
  description: "Find words across tasks. Each hit has a session and a position, which `expand` opens with `at`.",
  input: z.object({
    query: z.string().min(1),
    kind: searchKind.optional().describe("Only events of this kind"),
    since,
    user,
    agent: z.string().optional().describe("Only conversations with this agent"),
    project: project.describe("Only this project; by default all"),
    limit,
  }),
  async run({ project, since, ...request }, context) {
    const filters = {
      project: project ? await projectMeant(project, context, "agent") : undefined,
      since: since ? parseWhen(since, "since") : undefined,
    };
    return JSON.stringify(await searchIn(await storesInView(context, "agent"), { ...request, ...filters }));
  },
});

const checkpoint = defineTool({
  name: "checkpoint",
  description:
    "Record decisions, next steps or a summary in a task, for whoever carries it on, or correct what `resume` says " +
    "of it. You cannot end what a person stated. Never record a secret.",
  writes: true,
  input: z.object({
    session_id: z.string().optional().describe("By default the task of this conversation"),
    branch,
    goal: z.string().optional().describe("What the task is, if the packet has it wrong"),
    rules: z.array(z.string()).optional().describe("Standing orders that the user gave"),
    summary: z.string().optional().describe("Where things stand"),
    decisions: z.array(z.string()).optional().describe("Each with its reason"),
    next_actions: z.array(z.string()).optional().describe("The very next step first"),
    drop: z.array(z.string()).optional().describe("The ids of items that are wrong or no longer hold, such as r12"),
    done: z.array(z.string()).optional().describe("The ids of items that are finished"),
  }),
  async run({ session_id: typed, ...note }, context) {
    const named = typed ? await resolveId("sess", typed, context) : undefined;
    const { sessionId: session_id, notice, among = 1 } = await sessionOrOwn(named, context);
    if (among > 1) {
      throw new ContinuityError(
        "invalid_input",
        "This conversation is not captured, and there are several tasks here.",
        {
          hint: "Pass the session_id of the one that you are working on.",
        },
      );
    }
    const { branch_id, position } = await context.client.noteCheckpoint({ ...note, session_id, by: "agent" });
    return JSON.stringify({ recorded: true, session_id, branch_id, position, notice });
  },
});

export const taskTools: readonly RegisterTool[] = [list, resume, expand, search, checkpoint];

async function projectOf(where: { project?: string; all_projects?: boolean }, context: Context) {
  if (where.project) return projectMeant(where.project, context, "agent");
  return where.all_projects ? undefined : projectAt(context.home, context.cwd);
}

async function sessionOf(
  typed: string | undefined,
  context: Context,
): Promise<{ session_id: string; notice?: string }> {
  const { sessionId, notice } = await sessionOrChosen(
    typed ? await resolveId("sess", typed, context) : undefined,
    context,
  );
  return { session_id: sessionId, notice };
}

function textOf(packet: object): string {
  return "text" in packet ? String(packet.text) : JSON.stringify(packet);
}
