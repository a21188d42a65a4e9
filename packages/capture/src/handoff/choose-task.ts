// Which task is meant, when the user names none.
import {
  type Choice,
  chooseSession,
  JUST_NOW_MS,
  likeliestSessions,
  timeOf,
} from "@agent-continuity/client/choose-session";
import type { Client } from "@agent-continuity/client/client";
import { fileStamp } from "@agent-continuity/home/file-stamp";
import { readConversation } from "../ingest/conversations.ts";
import type { LocalTranscript } from "../ingest/local-transcripts.ts";
import { standingOf } from "../ingest/peek.ts";
import { nearnessTo, type PlacedTask, tasksNear } from "./nearby.ts";
import type { StoredTask } from "./stored-tasks.ts";

/** Has the user choose among tasks that are waiting side by side. */
export type AskWhich = (choices: Choice<PlacedTask>[]) => Promise<Choice<PlacedTask>>;

interface Field {
  stored: Promise<StoredTask[]>;
  transcripts: LocalTranscript[];
  /** For a session that is not among `stored`. */
  isClosed: (sessionId: string) => Promise<boolean>;
  ask: AskWhich | undefined;
}

/** Among the stores' sessions, and the recent conversations that they do not have, or do not have the end of. */
export async function chooseTask(client: Client, cwd: string, field: Field): Promise<Choice<PlacedTask>> {
  const { transcripts, isClosed, ask } = field;
  const [stored, early] = await Promise.all([field.stored, readEarly(client, transcripts)]);
  const tasks = new Map<string, PlacedTask & { unread?: LocalTranscript }>();
  for (const task of stored) if (task.isOpen) tasks.set(task.session_id, task);
  for (const transcript of transcripts.toReversed()) {
    const { session_id, agent, cwd: folder, updatedAt } = transcript;
    const known = tasks.get(session_id);
    const headless = transcript.headless && known?.headless !== false;
    const updated_at = new Date(updatedAt).toISOString();
    const unrecorded = {
      session_id,
      title: "",
      agent,
      stop_reason: null,
      handoff: null,
      updated_at,
      unread: transcript,
    };
    const isCurrent =
      known !== undefined && (timeOf(known) >= updatedAt || (!known.unread && isRecorded(client.home, transcript)));
    if (!isCurrent) tasks.set(session_id, { ...unrecorded, folder: known?.folder ?? folder, headless });
    else if (!known.handoff) tasks.set(session_id, { ...known, folder: known.folder ?? folder });
  }

  // Reading a transcript whole is slow, so only the latest are, and a next one only when those turn out to be closed.
  for (;;) {
    const near = tasksNear([...tasks.values()], cwd);
    const latestMs = Math.max(...near.map(timeOf));
    const unread = near.flatMap((task) =>
      task.unread && latestMs - timeOf(task) <= JUST_NOW_MS ? [{ ...task, unread: task.unread }] : [],
    );
    if (unread.length === 0) return settle(near.length > 0 ? near : stored, cwd, ask);
    for (const { unread: transcript, ...task } of unread) {
      const standing = (await isClosed(task.session_id))
        ? undefined
        : (early.get(transcript) ?? (await standingIn(client, transcript)));
      if (standing) tasks.set(task.session_id, { ...task, ...standing });
      else tasks.delete(task.session_id);
    }
  }
}

/** A recent conversation that was never recorded will have to be read, whatever the store says. */
async function readEarly(client: Client, [latest]: LocalTranscript[]) {
  const isDue = latest && Date.now() - latest.updatedAt <= JUST_NOW_MS && !readConversation(client.home, latest);
  // What is wrong with it is told if it is read again.
  return new Map(isDue ? [[latest, await standingIn(client, latest).catch(() => undefined)]] : []);
}

/**
 * A file is always written a little later than its last record says, and that is no reason to read it again. Of one
 * that was only imported, the stored task knows too little.
 */
function isRecorded(home: string, transcript: LocalTranscript): boolean {
  const { captured, progress } = readConversation(home, transcript) ?? {};
  if (!captured || !progress || progress.reader?.awaitsSilence) return false;
  return progress.stamp === fileStamp(transcript.transcript) && progress.readAtMs >= transcript.updatedAt;
}

async function standingIn(client: Client, { transcript: file, conversationId }: LocalTranscript) {
  const standing = await standingOf(client.home, { file, conversationId }, (text) => client.redactor().text(text));
  return standing && { ...standing, stop_reason: standing.ending?.stop_reason ?? null };
}

async function settle(tasks: PlacedTask[], cwd: string, ask: AskWhich | undefined): Promise<Choice<PlacedTask>> {
  const choices = likeliestSessions(tasks, nearnessTo(cwd));
  return ask && choices.length > 1 ? ask(choices) : chooseSession(tasks, nearnessTo(cwd));
}
