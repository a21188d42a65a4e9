import type { LeftOut } from "@agent-continuity/core/events/attachment-bodies";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { WorkspaceView } from "@agent-continuity/core/wire/workspace";
import type { VNode } from "preact";
import { call } from "../api/call.ts";
import { useQuery } from "../api/use-query.ts";
import { Badge } from "../parts/badges.tsx";
import { Folded } from "../parts/folded.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Time } from "../parts/time.tsx";
import { counted } from "../parts/wording.ts";
import { hrefOf } from "../routing/place.ts";
import { PositionLink } from "../session/position-link.tsx";
import { useScope } from "../session/scope.ts";
import { FilePath } from "../text/file-path.tsx";
import { WithCode } from "../text/with-code.tsx";
import { Commit, fileLoader, shortHash } from "./commits.tsx";
import { fileCount } from "./file-count.ts";
import { FileDiffs, TotalSize } from "./file-diffs.tsx";
import { HandoffCard } from "./handoff-card.tsx";

const STATES_LISTED = 200;
const REASONS: Record<LeftOut["kind"], string> = {
  secret: "A credential, or it holds a secret",
  erased: "Holds text that was erased",
  excluded: "Excluded by the sender",
  submodule: "A submodule with work of its own",
  repository: "Another repository",
  lfs_content: "The sender lacks its Git LFS content",
};

export function WorkPanel(): VNode {
  const { place, line, version } = useScope();
  const query = useQuery(
    async (signal) => {
      const [{ workspace }, { workspaces }] = await Promise.all([
        call("getWorkspace", { ...line, at: place.work }, { signal }),
        call("listWorkspaces", { ...line, limit: STATES_LISTED }, { signal }),
      ]);
      return { shown: workspace, states: workspaces.toReversed() };
    },
    [line, version, place.work],
  );
  return (
    <>
      <HandoffCard />
      {query.error && place.work && <a href={hrefOf({ ...place, work: undefined })}>Show the latest work</a>}
      <Loaded query={query}>
        {({ shown, states }) => (
          <>
            {shown ? (
              <Work key={shown.position} work={shown} />
            ) : (
              <Empty title="No work is recorded on this branch">
                Commits and changed files show up here when an agent ends a turn, and with a handoff.
              </Empty>
            )}
            {states.some(({ position }) => position !== shown?.position) && <States states={states} shown={shown} />}
          </>
        )}
      </Loaded>
    </>
  );
}

function Work({ work }: { work: WorkspaceView }): VNode {
  const { place, line, work: latest } = useScope();
  const { position, author, at, git_branch, base_commit, unrecorded, stale, changed_files, changes = [] } = work;
  const request = { ...line, at: position };
  // An erasure changes what an old record shows.
  const query = useQuery((signal) => call("diffWorkspace", request, { signal }), [request], { refreshMs: 60_000 });
  const carried = new Set(changed_files);
  const pushed = base_commit === null ? [] : changes.filter(({ path }) => !carried.has(path));
  const reasons = new Map(work.left_out?.map(({ path, kind }) => [path, REASONS[kind]]));
  return (
    <>
      <p class="muted">
        Recorded by <bdi>{author}</bdi> <Time at={at} /> (<PositionLink position={position} />)
        {git_branch && <WithCode text={` on the git branch \`${git_branch}\``} />}
        {base_commit && <WithCode text={`, on top of \`${shortHash(base_commit)}\``} />}.
      </p>
      {latest && latest.position !== position && place.work !== undefined && (
        <p class="notice">
          {stale
            ? "This did not grow from the task's latest work, and did not replace it."
            : "This is an earlier state."}{" "}
          <a href={hrefOf({ ...place, work: undefined })}>Show the latest</a>
        </p>
      )}
      {unrecorded !== undefined && (
        <p class="outage">
          <WithCode text={`Newer work exists, but could not be recorded. ${unrecorded}`} />
        </p>
      )}
      <Paths title="Left out" rows={work.withheld_files.map((path) => [path, reasons.get(path) ?? REASONS.secret])} />
      <Loaded query={query}>
        {({ commits, files }) => (
          <>
            {commits.length > 0 && (
              <section class="part" aria-label="Commits">
                <h2>{counted(commits.length, "unpushed commit")}</h2>
                {commits.map((commit) => (
                  <Commit key={commit.id} commit={commit} work={request} />
                ))}
              </section>
            )}
            {files.length > 0 && (
              <section class="part" aria-label="Files">
                <div class="spread">
                  <h2>
                    {counted(files.length, "changed file")}
                    {work.uncommitted_files && `, ${work.uncommitted_files.length || "none"} uncommitted`}
                  </h2>
                  <TotalSize files={files} />
                </div>
                <FileDiffs files={files} chosen={place.file} load={fileLoader(request)} />
              </section>
            )}
            {commits.length + files.length === 0 && <p class="notice">There is no unpushed commit and no change.</p>}
          </>
        )}
      </Loaded>
      <Paths title="Already pushed" rows={pushed.map(({ path, kind }) => [path, kind])} />
    </>
  );
}

function Paths({ title, rows }: { title: string; rows: [path: string, remark: string][] }): VNode | null {
  if (rows.length === 0) return null;
  return (
    <section class="part" aria-label={title}>
      <h2>{title}</h2>
      <Folded>
        {rows.map(([path, remark]) => (
          <p key={path} class="path-row">
            <FilePath path={path} /> <span class="muted small">{remark}</span>
          </p>
        ))}
      </Folded>
    </section>
  );
}

function States({ states, shown }: { states: WorkspaceView[]; shown: WorkspaceView | null }): VNode {
  const { place, line, work: latest } = useScope();
  return (
    <section class="part" aria-label="States">
      <h2>{states.length < STATES_LISTED ? "Every recorded state" : `The latest ${STATES_LISTED} states`}</h2>
      <ol class="rows states">
        {states.map(({ position, at, author, stale, unrecorded, ...files }) => (
          <li key={position}>
            <a
              href={hrefOf({ ...place, branch: line.branch, work: position, file: undefined })}
              aria-current={position === shown?.position}
            >
              <span>
                #{position} · <bdi>{forTerminal(author)}</bdi> · {counted(fileCount(files), "file")}{" "}
                {position === latest?.position && <Badge tone="accent">Latest</Badge>}
                {stale && <Badge>Stale</Badge>}
                {unrecorded !== undefined && <Badge tone="warning">Not recorded</Badge>}
              </span>
              <Time at={at} as="full" />
            </a>
          </li>
        ))}
      </ol>
    </section>
  );
}
