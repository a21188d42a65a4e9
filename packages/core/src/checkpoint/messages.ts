import type { LogEvent } from "../events/event.ts";
import { cutMiddle } from "../text/cut.ts";
import { heedNames } from "./code.ts";
import { decide, decisionsIn } from "./decisions.ts";
import { filesNamedIn, noteUsed } from "./files.ts";
import type { Checkpoint, FoldContext } from "./fold.ts";
import { closeActions, reportsOfWorkDone } from "./notes.ts";
import { readable } from "./quote.ts";
import { foldRequest } from "./requests.ts";
import { foldRules } from "./rules.ts";
import { briefQuote } from "./runs.ts";
import { sentencesOf } from "./sentences.ts";
import { addStep, messageStep } from "./steps.ts";
import { strikeRule } from "./strike-out.ts";

const REPLY_CHARS = 5000;

export function foldUserMessage(
  state: Checkpoint,
  event: LogEvent<"message.user">,
  { run, cwd, limits }: FoldContext,
): void {
  const { position } = event;
  const text = readable(event.text, cwd);
  if (text === "") return;
  const unanswered = (state.requests.list.at(-1)?.position ?? 0) > (state.reply?.position ?? 0);
  const bearing = foldRequest(state.requests, { position, text }, unanswered ? null : state.reply);
  addStep(state.steps, messageStep(event, text, limits), limits);
  if (bearing === "nudge") return;

  if (bearing === "new_goal") dropOldGoal(state);
  const sentences = sentencesOf(text);
  for (const rule of foldRules(state.rules, { position, text }, sentences)) strikeRule(state, rule, position);
  for (const said of decisionsIn(sentences, "user")) decide(state, { position, text: said, by: "user" });
  heedNames(state.code, text);
  noteUsed(state.files, filesNamedIn(text));
  if (run) run.request ??= briefQuote({ position, text });
}

export function foldReply(
  state: Checkpoint,
  event: LogEvent<"message.assistant">,
  { run, cwd, limits }: FoldContext,
): void {
  const { position } = event;
  const text = readable(event.text, cwd);
  if (text === "") return;
  state.reply = { position, text: cutMiddle(text, REPLY_CHARS) };
  addStep(state.steps, messageStep(event, text, limits), limits);

  const sentences = sentencesOf(text);
  for (const said of decisionsIn(sentences, "assistant")) decide(state, { position, text: said, by: "assistant" });
  if (state.notes.nextActions.length > 0) closeActions(state.notes, reportsOfWorkDone(sentences));
  heedNames(state.code, text);
  noteUsed(state.files, filesNamedIn(text));
  if (run) run.reply = briefQuote(state.reply);
}

function dropOldGoal(state: Checkpoint): void {
  state.plan = [];
  state.notes.nextActions = [];
  state.handoff = null;
}
