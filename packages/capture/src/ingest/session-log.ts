import { recordedName } from "@agent-continuity/agents/agents";
import type { Conversation } from "@agent-continuity/agents/transcript/format";
import type { Client } from "@agent-continuity/client/client";
import type { BranchReason } from "@agent-continuity/core/events/fields";
import { twinId } from "@agent-continuity/core/ids";
import type { NewEvent } from "@agent-continuity/core/wire/runs";
import { findWorkTree } from "@agent-continuity/workspace/work-tree";
import { isHeldBy, type Place, type Surroundings, type Writer } from "./continuation.ts";
import { derivedId } from "./identity.ts";

const FOLLOWING_EVENTS = 20;

export interface Fork {
  branchId: string;
  reason: Extract<BranchReason, "fork" | "rewind" | "subagent">;
  /** The last event that the new branch shares. */
  after: Pick<Place, "branch_id" | "position">;
  at: string | undefined;
}

/** The store's operations on one session, in the terms of an import. */
export class SessionLog {
  readonly sessionId: string;
  readonly #client: Client;
  readonly #format: string;
  readonly #conversation: Conversation;
  #user: string | undefined;

  constructor(client: Client, sessionId: string, format: string, conversation: Conversation) {
    this.#client = client;
    this.sessionId = sessionId;
    this.#format = format;
    this.#conversation = conversation;
  }

  get agent(): string {
    return recordedName(asName(this.#conversation.agent) ?? this.#format);
  }

  eventId(key: string): string {
    return derivedId("evt", this.sessionId, this.#format, key);
  }

  async writer(): Promise<Writer> {
    this.#user ??= (await this.#client.whoami()).user;
    const conversationId = asName(this.#conversation.id);
    // The store has the id as redaction left it.
    return {
      user: this.#user,
      agent: this.agent,
      conversationId: conversationId && this.#client.redactor().text(conversationId),
    };
  }

  async locate(event_ids: string[]): Promise<Map<string, Place>> {
    const { events } = await this.#client.locateEvents({ session_id: this.sessionId, event_ids });
    return new Map(events.map((place) => [place.event_id, place]));
  }

  async around({ branch_id, position }: Place): Promise<Surroundings> {
    const session_id = this.sessionId;
    const { runs } = await this.#client.listRuns({ session_id });
    const { branches } = await this.#client.listBranches({ session_id });
    const page = await this.#client.readLog({
      session_id,
      branch: branch_id,
      after: position,
      limit: FOLLOWING_EVENTS,
    });
    return { runs, branches, following: page.events };
  }

  async beginRun(run_id: string, branch: string | undefined, at: string | undefined): Promise<Place> {
    const { id, model, cwd, gitBranch } = this.#conversation;
    const { branch_id, position } = await this.#client.beginRun({
      session_id: this.sessionId,
      branch,
      run_id,
      agent: this.agent,
      model: asName(model),
      source: { kind: "transcript", conversation_id: asName(id) },
      cwd: cwd?.slice(0, 4000),
      work_tree: cwd && findWorkTree(cwd)?.root.slice(0, 4000),
      git_branch: gitBranch?.slice(0, 900),
      at,
      late: true,
    });
    return { event_id: twinId("evt", run_id), branch_id, position, run_id };
  }

  async append(run_id: string, events: NewEvent[]): Promise<(Place & { added: boolean })[]> {
    const appended = await this.#client.appendEvents({ session_id: this.sessionId, run_id, events, late: true });
    return appended.events.map((place) => ({ ...place, run_id }));
  }

  /** Makes the branch, unless it is there already, and returns the place of its first event. */
  async fork({ branchId, reason, after, at }: Fork): Promise<Place> {
    const { branch_id, fork_position } = await this.#client.createBranch({
      session_id: this.sessionId,
      branch: after.branch_id,
      position: after.position,
      branch_id: branchId,
      name: `${reason}-${branchId.slice(3, 11)}`,
      reason,
      switch: reason !== "subagent",
      at,
    });
    return { event_id: twinId("evt", branch_id), branch_id, position: fork_position + 1, run_id: null };
  }

  /** If this agent holds the lease of one branch, it takes that of the other instead. */
  async moveLease(from: string, to: string): Promise<void> {
    const held = { session_id: this.sessionId, agent: this.agent };
    const { branches } = await this.#client.listBranches({ session_id: this.sessionId });
    const left = branches.find(({ branch_id }) => branch_id === from);
    if (!left?.lease || !isHeldBy(left, await this.writer())) return;
    await this.#client.acquireLease({ ...held, branch: to });
    await this.#client.releaseLease({ ...held, branch: from });
  }
}

function asName(text: string | undefined): string | undefined {
  return text?.slice(0, 150).replace(/[\p{Cc}\p{Cs}]/gu, "") || undefined;
}
