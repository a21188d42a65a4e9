import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { Output } from "@agent-continuity/core/wire/contract";
import type { RunView } from "@agent-continuity/core/wire/runs";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import { type Context, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { SessionPlace } from "../routing/place.ts";
import type { EventWindow } from "../timeline/event-window.ts";

/** What the parts of a session's page share. */
export interface SessionScope {
  place: SessionPlace;
  session: SessionView;
  branches: BranchView[];
  /** The branch that is shown. */
  branch: BranchView;
  /** The same, as requests name it. */
  line: { session_id: string; branch: string };
  runs: RunView[];
  timeline: EventWindow;
  /** The branch's latest recorded work. */
  work: WorkspaceView | null;
  /** Changes with whatever a checkpoint or a packet is made from. Not all of that is on the branch. */
  version: string;
  me: Output<"whoami">;
  mayWrite: boolean;
  /** Loads the session and its branches again. */
  reload: () => Promise<void>;
}

export const Scope: Context<SessionScope | null> = createContext<SessionScope | null>(null);

export function useScope(): SessionScope {
  const scope = useContext(Scope);
  if (!scope) throw new Error("This part belongs inside a session's page.");
  return scope;
}
