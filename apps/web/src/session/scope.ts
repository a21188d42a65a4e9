import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { RunView } from "@agent-continuity/core/wire/runs";
import type { SessionView } from "@agent-continuity/core/wire/sessions";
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
  mayWrite: boolean;
  /** Loads the session and its branches again. */
  reload: () => void;
}

export const Scope: Context<SessionScope | null> = createContext<SessionScope | null>(null);

export function useScope(): SessionScope {
  const scope = useContext(Scope);
  if (!scope) throw new Error("This part belongs inside a session's page.");
  return scope;
}
