import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { RunView } from "@agent-continuity/core/wire/runs";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { call } from "../api/call.ts";
import { useQuery } from "../api/use-query.ts";
import { Empty, Loaded, Loading } from "../parts/states.tsx";
import { useTitle } from "../routing/location.ts";
import { hrefOf, type SessionPlace } from "../routing/place.ts";
import { plainTitle } from "../text/title.ts";
import { EventWindow } from "../timeline/event-window.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { Scope, type SessionScope } from "./scope.ts";
import { SessionHeading } from "./session-heading.tsx";
import { SidePanel } from "./side-panel.tsx";

const REFRESH_MS = 3000;
const NO_RUNS: RunView[] = [];

interface Props {
  place: SessionPlace;
  me: SessionScope["me"];
}

export function SessionPage(props: Props): VNode {
  const { id, branch: wanted } = props.place;
  const query = useQuery((signal) => loadSession(id, signal), [id, wanted], {
    refreshMs: REFRESH_MS,
    outlivesInputs: true,
  });
  useTitle(plainTitle(query.data?.session.title ?? "Session"));
  return (
    <Loaded query={query}>
      {({ session, branches }) => {
        const branch = findBranch(branches, wanted ?? session.branch_id);
        if (branch) return <OpenSession {...props} {...{ session, branches, branch }} reload={query.reload} />;
        if (query.isStale) return <Loading />;
        return (
          <Empty title="This session has no such branch">
            <a href={hrefOf({ view: "session", id })}>Go to your current one</a>
          </Empty>
        );
      }}
    </Loaded>
  );
}

function OpenSession(given: Props & Pick<SessionScope, "session" | "branches" | "branch" | "reload">): VNode {
  const { place, session, branch, me } = given;
  const line = { session_id: place.id, branch: branch.branch_id };
  const runs = useQuery(
    (signal) => call("listRuns", { session_id: place.id }, { signal }),
    [line, branch.head_position],
  );
  const timeline = useMemo(
    () => new EventWindow((after, limit) => call("readLog", { ...line, after, limit }), branch.head_position),
    [branch.branch_id],
  );
  const recorded = useQuery(
    async (signal) => ({ ...line, ...(await call("getWorkspace", line, { signal })) }),
    [line, branch.head_position],
  ).data;
  const work = recorded?.branch === line.branch ? recorded.workspace : null;
  const version = JSON.stringify([session, branch]);
  const mayWrite = me.role !== "reader" && session.moved_to === null;
  return (
    <Scope value={{ ...given, line, runs: runs.data?.runs ?? NO_RUNS, timeline, work, version, mayWrite }}>
      <div class="session" data-panel={place.panel} data-wide={showsDiffs(place)}>
        <SessionHeading />
        {/* Before the timeline, so that the keyboard reaches it without passing every event. */}
        <SidePanel />
        <Timeline key={branch.branch_id} />
      </div>
    </Scope>
  );
}

function showsDiffs({ panel, compare }: SessionPlace): boolean {
  return panel === "work" || (panel === "branches" && compare !== undefined);
}

async function loadSession(session_id: string, signal: AbortSignal) {
  // In this order, so that the session's current branch is among the branches.
  const session = await call("getSession", { session_id }, { signal });
  const { branches } = await call("listBranches", { session_id }, { signal });
  return { session, branches };
}

function findBranch(branches: BranchView[], idOrName: string): BranchView | undefined {
  return branches.find(({ branch_id, name }) => branch_id === idOrName || name === idOrName);
}
