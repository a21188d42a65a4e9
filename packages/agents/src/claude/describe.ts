// What rows say about their conversation.
import path from "node:path";
import type { Conversation, Reading } from "../transcript/format.ts";
import { asRow, asText, type Row } from "../transcript/loose-json.ts";

/** `titleOwner` is the conversation that the title was given to. */
type TitleReading = Reading<{ titleOwner?: string | undefined }>;

export function isHeadless(row: Row): boolean {
  return (asText(row.entrypoint) ?? "").startsWith("sdk");
}

export function readTitle(row: Row, reading: TitleReading): void {
  const { conversation, state } = reading;
  const [title, owner] = [asText(row.customTitle ?? row.aiTitle), asText(row.sessionId)];
  const byUser = asText(row.customTitle) !== undefined;
  if (title === undefined || isOthers(owner, reading) || (conversation.titleByUser && !byUser)) return;
  Object.assign(conversation, { title, titleByUser: byUser });
  state.titleOwner = conversation.id === undefined ? owner : undefined;
}

export function describe(row: Row, reading: TitleReading): void {
  const { conversation, state } = reading;
  const agentId = row.isSidechain === true ? asText(row.agentId) : undefined;
  if (agentId !== undefined && conversation.id === undefined) {
    conversation.id = agentId;
    conversation.parentId = asText(row.sessionId);
  }
  if (row.isSidechain === true && conversation.parentId === undefined) return;
  if (conversation.parentId === undefined) conversation.id = asText(row.sessionId) ?? conversation.id;
  // A title may come before the first row that tells whose file this is.
  if (isOthers(state.titleOwner, reading)) conversation.title = conversation.titleByUser = undefined;
  state.titleOwner = undefined;
  locate(conversation, row);
  // A person may take up what a script began.
  if ("entrypoint" in row) conversation.headless = conversation.headless !== false && isHeadless(row);
  const model = asText(asRow(row.message).model);
  if (model !== undefined && model !== "<synthetic>") conversation.model = model;
}

function isOthers(owner: string | undefined, { conversation, file }: TitleReading): boolean {
  if (owner === undefined || conversation.id === undefined) return false;
  return owner !== conversation.id && owner !== path.basename(file, ".jsonl");
}

/** Rows follow the shell into subfolders, which is no move, unless the branch shows one to be another work tree. */
function locate(conversation: Conversation, row: Row): void {
  const [cwd, branch] = [asText(row.cwd), asText(row.gitBranch) ?? conversation.gitBranch];
  const isBelow = ["/", "\\"].some((separator) => cwd?.startsWith(`${conversation.cwd}${separator}`));
  if (!isBelow || branch !== conversation.gitBranch) conversation.cwd = cwd ?? conversation.cwd;
  conversation.gitBranch = branch;
}
