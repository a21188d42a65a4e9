// What a transcript cannot say about itself: the session that it was put in, and the times that are not to be recorded.
import path from "node:path";
import { privateFolder } from "@agent-continuity/home/paths";
import { readChecked, writeChecked } from "./checked-file.ts";
import { digestOf } from "./identity.ts";

/** ISO times. A span that has not ended has no `to`. */
export interface Span {
  from: string;
  to: string | null;
}

export interface Link {
  session_id?: string | undefined;
  branch_id?: string | undefined;
  skip: Span[];
}

export interface ConversationName {
  agent: string;
  id: string;
}

export function readLink(home: string, conversation: ConversationName): Link {
  return readChecked<Link>(path.join(home, "links", fileName(conversation))) ?? { skip: [] };
}

/** Holds for every later import of the conversation. A span replaces the one that has the same `from`. */
export function bindConversation(
  home: string,
  conversation: ConversationName,
  { skip, ...target }: Omit<Link, "skip"> & { skip?: Span },
): void {
  const known = readLink(home, conversation);
  const spans = skip ? [...known.skip.filter(({ from }) => from !== skip.from), skip] : known.skip;
  const link: Link = { ...(target.session_id === undefined ? known : target), skip: spans };
  writeChecked(path.join(privateFolder(home, "links"), fileName(conversation)), link);
}

export function fallsIn(at: string | undefined, spans: readonly Span[]): boolean {
  if (at === undefined || spans.length === 0) return false;
  const time = Date.parse(at);
  return spans.some(({ from, to }) => time >= Date.parse(from) && (to === null || time <= Date.parse(to)));
}

function fileName({ agent, id }: ConversationName): string {
  return digestOf(agent, id).slice(0, 32);
}
