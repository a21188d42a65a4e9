import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { Input } from "@agent-continuity/core/wire/contract";
import type { WorkCommit } from "@agent-continuity/core/wire/work-diff";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { useQuery } from "../api/use-query.ts";
import { Badge } from "../parts/badges.tsx";
import { Icon } from "../parts/icon.tsx";
import { Loaded } from "../parts/states.tsx";
import { Time } from "../parts/time.tsx";
import { FileDiffs } from "./file-diffs.tsx";

type DiffRequest = Input<"diffWorkspace">;

export function shortHash(id: string): string {
  return id.slice(0, 8);
}

export function fileLoader(request: DiffRequest): Parameters<typeof FileDiffs>[0]["load"] {
  return async (path, signal) => (await call("diffWorkspace", { ...request, path }, { signal })).files;
}

export function Commit({ commit, work }: { commit: WorkCommit; work: DiffRequest }): VNode {
  const { id, author, at, message, is_merge } = commit;
  const [subject, ...rest] = forTerminal(message).split("\n");
  const body = rest.join("\n").trim();
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="commit" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        <span class="commit-subject">
          {subject} {is_merge && <Badge>Merge</Badge>}
        </span>
        <span class="muted small">
          <bdi>{forTerminal(author)}</bdi> {at && <Time at={at} />} <code>{shortHash(id)}</code>
        </span>
      </summary>
      {isOpen && (
        <div class="stack">
          {body && <p class="verbatim">{body}</p>}
          <CommitFiles request={{ ...work, commit: id }} />
        </div>
      )}
    </details>
  );
}

function CommitFiles({ request }: { request: DiffRequest }): VNode {
  const query = useQuery((signal) => call("diffWorkspace", request, { signal }), [request]);
  return (
    <Loaded query={query}>
      {({ files, is_whole }) => (
        <>
          <FileDiffs files={files} load={fileLoader(request)} />
          {!is_whole && <p class="muted small">This commit changes files whose earlier state is not stored here.</p>}
          {is_whole && files.length === 0 && <p class="muted small">No file's content changes with this commit.</p>}
        </>
      )}
    </Loaded>
  );
}
