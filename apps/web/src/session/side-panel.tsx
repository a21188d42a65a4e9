import type { VNode } from "preact";
import { BranchesPanel } from "../branches/branches-panel.tsx";
import { CheckpointPanel } from "../checkpoint/checkpoint-panel.tsx";
import { Badge } from "../parts/badges.tsx";
import { hrefOf, type Panel, PANELS } from "../routing/place.ts";
import { WorkPanel } from "../work/work-panel.tsx";
import { PacketPanel } from "./packet-panel.tsx";
import { useScope } from "./scope.ts";

const CONTENTS: Record<Panel, { title: string; Content: () => VNode }> = {
  checkpoint: { title: "Checkpoint", Content: CheckpointPanel },
  work: { title: "Work", Content: WorkPanel },
  packet: { title: "Packet", Content: PacketPanel },
  branches: { title: "Branches", Content: BranchesPanel },
};

/** Beside the timeline on a wide screen. On a narrow one, a chosen panel takes the timeline's place. */
export function SidePanel(): VNode {
  const { place, branch, branches } = useScope();
  const shown = place.panel ?? "checkpoint";
  const { title, Content } = CONTENTS[shown];
  return (
    <>
      <nav class="tabs session-tabs" aria-label="Parts of the session">
        <a class="narrow-only" href={hrefOf({ ...place, panel: undefined })} aria-current={!place.panel}>
          Timeline
        </a>
        {PANELS.map((panel) => (
          <a
            key={panel}
            href={hrefOf({ ...place, panel })}
            aria-current={panel === place.panel}
            data-shown={panel === shown}
          >
            {CONTENTS[panel].title}
            {panel === "branches" && branches.length > 1 && <Badge>{branches.length}</Badge>}
          </a>
        ))}
      </nav>
      <aside class="panel" aria-label={title} key={shown === "branches" ? shown : `${shown} ${branch.branch_id}`}>
        <Content />
      </aside>
    </>
  );
}
