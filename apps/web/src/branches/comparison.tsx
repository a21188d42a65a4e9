import type { BranchSide } from "@agent-continuity/core/wire/branch-comparison";
import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { useQuery } from "../api/use-query.ts";
import { Check } from "../checkpoint/check.tsx";
import { Words } from "../checkpoint/words.tsx";
import { CommandLine } from "../parts/copy.tsx";
import { Dialog, typedIn } from "../parts/dialog.tsx";
import { Loaded } from "../parts/states.tsx";
import { goTo } from "../routing/location.ts";
import { hrefOf } from "../routing/place.ts";
import { mayWriteTo } from "../session/permissions.ts";
import { PositionLink } from "../session/position-link.tsx";
import { useScope } from "../session/scope.ts";
import { FileDiffs, TotalSize } from "../work/file-diffs.tsx";

type Quote = BranchSide["requests"][number];
type Entry = [position: number, body: VNode];

const quoted = (...quotes: (Quote | null)[]): Entry[] =>
  quotes.flatMap((quote) => (quote ? [[quote.position, <Words text={quote.text} />] as Entry] : []));

const ROWS: Record<string, (side: BranchSide) => Entry[]> = {
  Requests: ({ requests }) => quoted(...requests),
  Rules: ({ rules }) => quoted(...rules),
  Decisions: ({ decisions }) => quoted(...decisions),
  Checks: ({ failures, passed }) => [
    ...failures.map((check): Entry => [check.position, <Check check={check} outcome="failed" />]),
    ...passed.map((check): Entry => [check.position, <Check check={check} outcome="passed" />]),
  ],
  "After a failure, the agent said": ({ lessons }) => quoted(...lessons),
  Commits: ({ commits }) => quoted(...commits),
  "How it ended": ({ summary, latest_reply }) => quoted(summary, latest_reply),
};

export function Comparison({ left, right }: Record<"left" | "right", BranchView>): VNode {
  const { line } = useScope();
  const request = { session_id: line.session_id, left: left.branch_id, right: right.branch_id };
  const heads = [left.head_position, right.head_position];
  const query = useQuery((signal) => call("compareBranches", request, { signal }), [request, heads]);
  return (
    <Loaded query={query}>
      {(compared) => (
        <>
          <p class="muted">
            What each did after they parted, at <PositionLink position={compared.shared_position} />.
          </p>
          <div class="sides">
            <SideHeading side={compared.left} from={left} into={right} />
            <SideHeading side={compared.right} from={right} into={left} />
          </div>
          {Object.entries(ROWS).map(([title, entriesOf]) => (
            <Row key={title} title={title} sides={[compared.left, compared.right]} entriesOf={entriesOf} />
          ))}
          <section class="part" aria-label="Work">
            <div class="spread">
              <h2>
                Work, from {left.name} to {right.name}
              </h2>
              {compared.files.length > 0 && <TotalSize files={compared.files} />}
            </div>
            <FileDiffs files={compared.files} />
            {compared.files.length === 0 && <p class="muted">Their recorded work does not differ.</p>}
          </section>
        </>
      )}
    </Loaded>
  );
}

function Row(props: { title: string; sides: BranchSide[]; entriesOf: (side: BranchSide) => Entry[] }): VNode | null {
  const { place } = useScope();
  const { title, sides, entriesOf } = props;
  if (sides.flatMap(entriesOf).length === 0) return null;
  return (
    <section class="part" aria-label={title}>
      <h2>{title}</h2>
      <div class="sides">
        {sides.map((side) => (
          <div key={side.branch_id} class="stack" role="group" aria-label={side.name}>
            {entriesOf(side).map(([at, body], index) => (
              <div key={index} class="item">
                {body}
                <a class="position" href={hrefOf({ view: "session", id: place.id, branch: side.branch_id, at })}>
                  #{at}
                </a>
              </div>
            ))}
            {entriesOf(side).length === 0 && <p class="muted">None</p>}
          </div>
        ))}
      </div>
    </section>
  );
}

function SideHeading({ side, from, into }: { side: BranchSide; from: BranchView; into: BranchView }): VNode {
  const scope = useScope();
  const { session_id } = scope.line;
  const [isMerging, setMerging] = useState(false);
  const merge = async (form: FormData) => {
    const note = typedIn(form, "reason") || undefined;
    const { branch_id, position } = await call("mergeBranch", {
      session_id,
      branch: from.branch_id,
      into: into.branch_id,
      note,
    });
    await scope.reload();
    goTo({ view: "session", id: session_id, branch: branch_id, at: position });
  };
  return (
    <div class="side-heading">
      <h3>{from.name}</h3>
      {mayWriteTo(scope, into) && (
        <button class="button small" onClick={() => setMerging(true)}>
          <span>Merge into {into.name}</span>
        </button>
      )}
      {isMerging && (
        <Dialog
          title={`Merge ${from.name} into ${into.name}`}
          verb="Merge"
          onSubmit={merge}
          onClose={() => setMerging(false)}
        >
          <p class="muted">Whoever continues {into.name} is then told its decisions and findings, and your reason.</p>
          <label class="field">
            Reason (optional)
            <textarea name="reason" />
          </label>
          {side.work_position !== null && (
            <>
              <p class="muted">A merge changes no file. To bring its files too, run this in your clone:</p>
              <CommandLine command={`agent-continuity work apply ${session_id} --branch ${from.branch_id} --merge`} />
            </>
          )}
        </Dialog>
      )}
    </div>
  );
}
