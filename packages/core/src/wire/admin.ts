import * as z from "zod";
import { id, name, role, timestamp } from "../events/fields.ts";
import { storeSettings } from "../settings.ts";
import { inSession, type OperationSchema } from "./operation.ts";
import { sessionView } from "./sessions.ts";

export const tokenView = z.object({
  token_id: id("tok"),
  user: z.string(),
  role,
  /** Null for every project. */
  projects: z.array(z.string()).nullable(),
  created_at: timestamp,
  expires_at: timestamp.nullable(),
  revoked_at: timestamp.nullable(),
});

const userView = z.object({
  user: z.string(),
  /** They have no token that works, and so no role. */
  disabled: z.boolean(),
  /** The highest of their tokens', and the projects in which they have it: null for all. */
  role: role.nullable(),
  projects: z.array(z.string()).nullable(),
  /** Those that work. */
  tokens: z.array(tokenView),
});

export type TokenView = z.infer<typeof tokenView>;
export type UserView = z.infer<typeof userView>;

export const adminOperations = {
  createToken: {
    summary: "Create a token, and its user if new. The token is shown only here",
    role: "admin",
    input: z.strictObject({
      user: name,
      role,
      projects: z.array(name).min(1).optional(),
      expires_days: z.number().positive().max(36_500).optional(),
    }),
    output: tokenView.extend({ token: z.string() }),
  },
  listTokens: {
    summary: "List tokens",
    role: "admin",
    input: z.strictObject({}),
    output: z.object({ tokens: z.array(tokenView) }),
  },
  revokeToken: {
    summary: "Revoke a token",
    role: "admin",
    input: z.strictObject({ token_id: id("tok") }),
    output: tokenView,
  },
  listUsers: {
    summary: "List users, with their roles, projects and working tokens",
    role: "admin",
    input: z.strictObject({}),
    output: z.object({ users: z.array(userView) }),
  },
  setUser: {
    summary: "Change a user's role or projects, on the tokens that they have. Null is every project",
    role: "admin",
    input: z.strictObject({ user: name, role: role.optional(), projects: z.array(name).min(1).nullable().optional() }),
    output: userView,
  },
  disableUser: {
    summary: "Revoke all of a user's tokens",
    role: "admin",
    input: z.strictObject({ user: name }),
    output: z.object({ user: z.string(), revoked: z.number() }),
  },
  checkRecipient: {
    summary: "Refuse a user who could not take up a handoff in a project, before there is a session to hand off",
    role: "writer",
    input: z.strictObject({ project: name, to: name }),
    output: z.object({ project: z.string(), to: z.string() }),
  },
  transferSession: {
    summary: "Give a session, private or not, to another user, on the record",
    role: "admin",
    input: inSession.extend({ to: name }),
    output: sessionView.pick({ session_id: true, owner: true }),
  },
  getSettings: {
    summary: "Show the store's settings",
    role: "reader",
    input: z.strictObject({}),
    output: storeSettings,
  },
  setSetting: {
    summary: "Change one of the store's settings, such as `retention.completed_days`",
    role: "admin",
    input: z.strictObject({ key: z.string().max(100), value: z.unknown() }),
    output: storeSettings,
  },
} satisfies Record<string, OperationSchema>;
