import { ContinuityError } from "@agent-continuity/core/errors";
import type { Role } from "@agent-continuity/core/events/fields";
import { isAtLeast } from "@agent-continuity/core/session/access";
import type { Session } from "@agent-continuity/core/session/session";
import { type Expression, sql, type SqlBool } from "kysely";

export interface Caller {
  user_id: string;
  user: string;
  role: Role;
  /** Null for every project. */
  projects: string[] | null;
  token_created_at?: Date;
  /** Reached the store through its files or its database URL, so there is nothing to hide from them. */
  direct: boolean;
  /** Will pass the answer on to the team, so wants nothing private in it. */
  shared_only?: boolean | undefined;
}

export function assertRole(caller: Caller, needed: Role): void {
  if (!isAtLeast(caller.role, needed)) {
    throw new ContinuityError(
      "denied",
      `This needs the role ${needed}, and ${caller.user}'s token is a ${caller.role}'s.`,
    );
  }
}

export function isStoreAdmin({ role, projects }: Caller): boolean {
  return role === "admin" && projects === null;
}

/** For what reaches across projects, such as backups and settings. */
export function assertStoreAdmin(caller: Caller): void {
  assertRole(caller, "admin");
  if (!isStoreAdmin(caller))
    throw new ContinuityError("denied", "This needs an admin's token that is not limited to projects.");
}

export function assertOwnerOrAdmin(caller: Caller, session: Session, action: string): void {
  if (caller.role !== "admin" && session.owner !== caller.user) {
    throw new ContinuityError("denied", `Only its owner, ${session.owner}, or an admin may ${action} this session.`);
  }
}

export function reachesProject(caller: Caller, project: string): boolean {
  return caller.projects?.includes(project) ?? true;
}

export function assertReachesProject(caller: Caller, project: string): void {
  if (!reachesProject(caller, project)) {
    throw new ContinuityError("denied", `This token is not for the project ${project}.`, {
      hint: `It is for: ${caller.projects?.join(", ")}`,
    });
  }
}

export function maySee(caller: Caller, session: Pick<Session, "project" | "visibility" | "owner" | "guests">): boolean {
  if (caller.direct) return true;
  const isShared =
    session.visibility === "project" || session.owner === caller.user || session.guests.includes(caller.user);
  return isShared && reachesProject(caller, session.project);
}

/** `maySee` as a condition on the table `sessions`. */
export function visibleTo({ direct, user, projects, shared_only }: Caller): Expression<SqlBool> {
  if (direct && !shared_only) return sql<SqlBool>`true`;
  const isShared = shared_only
    ? sql<SqlBool>`sessions.visibility = 'project'`
    : sql<SqlBool>`(sessions.visibility = 'project' or sessions.owner = ${user} or ${user} = any(sessions.guests))`;
  return projects ? sql<SqlBool>`(${isShared} and sessions.project = any(${projects}::text[]))` : isShared;
}

/** The one answer for what does not exist and for what the caller may not see. */
export function notFound(what: string, hint?: string): ContinuityError {
  return new ContinuityError("not_found", `${what} was not found.`, { hint });
}
