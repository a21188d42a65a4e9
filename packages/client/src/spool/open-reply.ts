import { appendFileSync } from "node:fs";
import type { NewEvent } from "@agent-continuity/core/wire/runs";
import { writeDurably } from "@agent-continuity/home/durable-write";
import { newId } from "../new-id.ts";
import type { StoreProfile } from "../store-profile.ts";
import { nextSpoolFile, removeFile } from "./folders.ts";
import { encodeLine } from "./record.ts";
import { type ReplyHeader, replyEvents, type RunRef } from "./reply-file.ts";
import { thisWriter } from "./writer.ts";

export interface OpenReply {
  /** Redacts a chunk and puts it on disk at once, but for a tail that may be the start of a secret. It never throws. */
  write(chunk: string): void;
  /** Records the reply as a message, unless it is empty. */
  end(status?: "completed" | "partial"): Promise<{ spooled: boolean }>;
  /** Records nothing, for a reply that has been recorded in another way. */
  discard(): void;
}

interface Recorder {
  home: string;
  profile: StoreProfile;
  append(event: NewEvent): Promise<{ spooled: boolean }>;
}

export function openReply(run: RunRef, recorder: Recorder): OpenReply {
  const eventId = newId("evt");
  const redaction = recorder.profile.redactor.stream();
  const file = createGuardFile(recorder, { ...run, event_id: eventId, guards: "reply" });
  let text = "";
  return {
    write(chunk) {
      const safe = redaction.write(chunk);
      text += safe;
      if (safe !== "") file.add(safe);
    },
    async end(status = "completed") {
      const events = replyEvents(eventId, text + redaction.end(), status);
      // All join the client's queue now, so that a write made after this call comes after them.
      const results = await Promise.all(events.map((event) => recorder.append(event)));
      file.remove();
      return { spooled: results.some(({ spooled }) => spooled) };
    },
    discard: () => file.remove(),
  };
}

/** Until the returned function is called, the death of this process ends the run as interrupted. */
export function guardRun(run: RunRef, recorder: Pick<Recorder, "home" | "profile">): () => void {
  const file = createGuardFile(recorder, { ...run, event_id: newId("evt"), guards: "run" });
  return () => file.remove();
}

function bestEffort(work: () => void): void {
  try {
    work();
  } catch {
    // The file only insures against this process's death, so a disk that refuses it must not stop the recording.
  }
}

function createGuardFile(
  { home, profile }: Pick<Recorder, "home" | "profile">,
  header: Omit<ReplyHeader, "destination" | "writer">,
) {
  let file: string | undefined;
  bestEffort(() => {
    const path = nextSpoolFile(home, "replies");
    writeDurably(path, encodeLine({ ...header, destination: profile.destination, writer: thisWriter() }));
    file = path;
  });
  return {
    add: (text: string) => bestEffort(() => file && appendFileSync(file, encodeLine({ text }))),
    remove() {
      bestEffort(() => file && removeFile(file));
      file = undefined;
    },
  };
}
