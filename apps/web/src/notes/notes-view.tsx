import { LIMITS } from "@agent-continuity/core/limits";
import type { NoteView, OfferedRule } from "@agent-continuity/core/wire/notes";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { call } from "../api/call.ts";
import { useAction } from "../api/use-action.ts";
import { useProjects } from "../api/use-projects.ts";
import { useQuery } from "../api/use-query.ts";
import { Words } from "../checkpoint/words.tsx";
import { ActionButton } from "../parts/action-button.tsx";
import { Badge } from "../parts/badges.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { Select } from "../parts/select.tsx";
import { Empty, Loaded, Problem } from "../parts/states.tsx";
import { TextEditor } from "../parts/text-editor.tsx";
import { Time } from "../parts/time.tsx";
import { counted } from "../parts/wording.ts";
import { goTo, useTitle } from "../routing/location.ts";
import type { NotesPlace } from "../routing/place.ts";

interface Editing {
  mayWrite: boolean;
  reload: () => Promise<void>;
}

export function NotesView({ place, mayWrite }: { place: NotesPlace; mayWrite: boolean }): VNode {
  useTitle("Notes");
  return (
    <Loaded query={useProjects()}>
      {(projects) => {
        const project = place.project ?? projects[0];
        if (project === undefined) return <Empty title="There is no project yet">Notes belong to a project.</Empty>;
        return (
          <div class="page narrow">
            <header class="page-heading">
              <h1>Notes</h1>
              <Select
                label="Project"
                value={project}
                options={projects.map((name) => [name, name])}
                onChoose={(chosen) => goTo({ view: "notes", project: chosen })}
              />
            </header>
            <Notes key={project} project={project} mayWrite={mayWrite} />
          </div>
        );
      }}
    </Loaded>
  );
}

function Notes({ project, mayWrite }: { project: string; mayWrite: boolean }): VNode {
  const query = useQuery(
    (signal) =>
      Promise.all([call("listNotes", { project }, { signal }), call("listOfferedRules", { project }, { signal })]),
    [project],
    { refreshMs: 15_000 },
  );
  const { reload } = query;
  const [isAdding, setAdding] = useState(false);
  return (
    <Loaded query={query}>
      {([{ notes }, { offers }]) => (
        <>
          <div class="spread">
            <p class="muted">Every new conversation in this project is told these notes.</p>
            {mayWrite && (
              <button class="button primary" onClick={() => setAdding(true)}>
                Add a note
              </button>
            )}
          </div>
          {isAdding && (
            <TextEditor
              label="A new note"
              maxLength={LIMITS.noteChars}
              onSave={(text) => call("addNote", { project, text }).then(reload)}
              onClose={() => setAdding(false)}
            />
          )}
          {notes.length === 0 ? (
            <Empty title="This project has no notes yet" />
          ) : (
            <ul class="rows">
              {notes.toReversed().map((note) => (
                <Note key={note.id} {...{ note, mayWrite, reload }} />
              ))}
            </ul>
          )}
          {mayWrite && offers.length > 0 && (
            <section class="stack">
              <h2>Rules that you keep giving</h2>
              <ul class="rows">
                {offers.map((offer) => (
                  <Offer key={offer.id} {...{ offer, project, reload }} />
                ))}
              </ul>
            </section>
          )}
        </>
      )}
    </Loaded>
  );
}

function Note({ note, mayWrite, reload }: Editing & { note: NoteView }): VNode {
  const { id: note_id, text, author, proposed, created_at } = note;
  const [doing, setDoing] = useState<"edit" | "forget">();
  const confirming = useAction();
  const update = (reworded?: string) => call("updateNote", { note_id, text: reworded }).then(reload);
  const stop = () => setDoing(undefined);
  if (doing === "edit") {
    return (
      <li class="project-note">
        <TextEditor label="The note" text={text} maxLength={LIMITS.noteChars} onSave={update} onClose={stop} />
      </li>
    );
  }
  return (
    <li class="project-note">
      <div>
        <Words text={text} />
        <p class="muted small">
          {proposed && <Badge tone="warning">Proposed by an agent</Badge>}{" "}
          {note.private && <Badge>Only you see it</Badge>} <bdi>{author}</bdi> · <Time at={created_at} />
        </p>
        <Problem error={confirming.error} />
      </div>
      {mayWrite && (
        <div class="buttons">
          {proposed && (
            <ActionButton action={confirming} look="small" does={() => update()}>
              {note.private ? "Confirm and share" : "Confirm"}
            </ActionButton>
          )}
          <button class="button small" onClick={() => setDoing("edit")}>
            {note.private ? "Edit and share" : "Edit"}
          </button>
          <button class="button small" onClick={() => setDoing("forget")}>
            Forget
          </button>
        </div>
      )}
      {doing === "forget" && (
        <Dialog
          title="Forget this note?"
          verb="Forget"
          isGrave
          onSubmit={() => call("forgetNote", { note_id }).then(reload)}
          onClose={stop}
        >
          <Words text={text} />
          <p class="muted">Nobody's agents are told it any more.</p>
        </Dialog>
      )}
    </li>
  );
}

function Offer({ offer, project, reload }: Pick<Editing, "reload"> & { offer: OfferedRule; project: string }): VNode {
  const { id: offer_id, text, session_ids } = offer;
  const action = useAction();
  return (
    <li class="project-note">
      <div>
        <Words text={text} />
        <p class="muted small">Given in {counted(session_ids.length, "task")}</p>
        <Problem error={action.error} />
      </div>
      <div class="buttons">
        <ActionButton action={action} look="small" does={() => call("addNote", { project, text }).then(reload)}>
          Make it a note
        </ActionButton>
        <ActionButton
          action={action}
          look="small"
          does={() => call("declineOfferedRule", { project, offer_id }).then(reload)}
        >
          No thanks
        </ActionButton>
      </div>
    </li>
  );
}
