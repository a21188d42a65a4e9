import { ContinuityError } from "@agent-continuity/core/errors";
import { twinId } from "@agent-continuity/core/ids";
import { notFound } from "../access/caller.ts";
import type { Handlers } from "../handlers.ts";
import { openLine, readEventsOfType } from "../log/read.ts";
import { writeSession } from "../log/write-session.ts";
import { randomId } from "../random.ts";
import { decodeBlob } from "./blobs.ts";
import { findAttachment, sessionWith, viewAttachment } from "./find.ts";
import { StoredContent } from "./stored-content.ts";

export const artifactOperations: Handlers<"addArtifact" | "listArtifacts" | "getArtifact"> = {
  async addArtifact(store, caller, request) {
    const { session_id, branch, artifact_id = randomId("art"), content_base64, ...body } = request;
    const blob = content_base64 === undefined ? null : decodeBlob("A copied artifact", content_base64);
    if (blob && (blob.sha256 !== body.sha256 || blob.size !== body.size)) {
      throw new ContinuityError("invalid_input", "The content does not have the given sha256 and size.");
    }
    return writeSession(store, caller, session_id, async (writer) => {
      const earlier = await findAttachment(writer.db, writer.session, "artifact.added", artifact_id);
      if (earlier) return viewAttachment<"artifact.added">(session_id, earlier);

      const fact = { type: "artifact.added", artifact_id, ...body, copied: blob !== null } as const;
      const event = writer.append(await writer.writableBranch(branch), fact, { event_id: twinId("evt", artifact_id) });
      if (blob) await writer.attach(blob);
      return viewAttachment<"artifact.added">(session_id, event);
    });
  },

  async listArtifacts({ db }, caller, request) {
    const events = await readEventsOfType(db, await openLine(db, caller, request), "artifact.added");
    return { artifacts: events.map((event) => viewAttachment<"artifact.added">(request.session_id, event)) };
  },

  async getArtifact({ db }, caller, { artifact_id }) {
    const session = await sessionWith(db, caller, "artifact.added", artifact_id);
    const event = session && (await findAttachment(db, session, "artifact.added", artifact_id));
    if (!event) throw notFound(`Artifact ${artifact_id}`);
    const content_base64 = event.copied ? await StoredContent.open(db, session.session_id, event.sha256) : null;
    return { ...viewAttachment<"artifact.added">(session.session_id, event), content_base64 };
  },
};
