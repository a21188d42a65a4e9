import type { LogEvent } from "../events/event.ts";
import { cutText, oneLine } from "../text/cut.ts";
import { abridgeReply, abridgeRequest, withoutMarkup } from "./abridge.ts";
import { noteReply } from "./checks.ts";
import { addDecision, guessDecisions } from "./decisions.ts";
import type { Checkpoint, FoldContext } from "./checkpoint.ts";
import { itemOf } from "./item.ts";
import { SUMMARY_CHARS } from "./notes.ts";
import { quoteOf, readable } from "./quote.ts";
import { addRule, heedWithdrawals, rulesIn } from "./rules.ts";
import { briefQuote } from "./runs.ts";
import { sentencesOf } from "./sentences.ts";
import { addStep, type KeptStep } from "./steps.ts";
import { foldRequest, type Moment } from "./task.ts";

const QUESTION_CHARS = 200;
/** A shorter first message of an agent's is a greeting. */
const LEAST_BRIEF_CHARS = 200;
const ANSWER_CHARS = 400;
/** Before its summary a model may think aloud. */
const SCRATCH_WORK = /^(?:<analysis>[^]*?<\/analysis>|Analysis:[^]*?\nSummary:)/;

export function foldUserMessage(state: Checkpoint, event: LogEvent<"message.user">, context: FoldContext): void {
  const { run, root, place, late, limits } = context;
  const { position, occasion } = event;
  const words = readable(event.text, root);
  if (words === "") return;
  const question = cutText(oneLine(readable(event.question ?? "", root)), QUESTION_CHARS);
  const text = question === "" ? words : `(asked "${question}") ${words}`;
  const sentences = sentencesOf(words);
  const rules = rulesIn(event, sentences, place);

  const onlyRules = rules.length > 0 && rules.length === sentences.length;
  const request = foldRequest(
    state.task,
    { position, place, text },
    { occasion, onlyRules, ...momentOf(state, context) },
  );
  addStep(state.steps, messageStep(event, text, place), limits);
  if (run && !late && (request.weight !== "brief" || state.task.opener === position))
    run.request ??= briefQuote(request);

  heedWithdrawals(state, sentences, request);
  for (const rule of rules) addRule(state, rule);
  const later = rules.length > 0 ? state.task.requests.filter((each) => each.place > place) : [];
  for (const each of later) heedWithdrawals(state, sentencesOf(each.text), each);

  if (occasion === "goal" && place > (state.notes.goal?.position ?? 0)) {
    state.notes.goal = itemOf("goal", event, {
      text: cutText(text.replace(/^\/\S+\s+/, ""), SUMMARY_CHARS),
      source: "stated",
      by: "user",
    });
  } else if (occasion === "answer") {
    const answer = cutText(oneLine(text), QUESTION_CHARS + ANSWER_CHARS);
    addDecision(state, itemOf("decision", event, { text: answer, source: "observed", by: "user" }));
  } else if (!late && occasion !== "plan") guessDecisions(state, event, sentences, "user");
}

export function foldReply(state: Checkpoint, event: LogEvent<"message.assistant">, context: FoldContext): void {
  const { run, root, place, late, limits } = context;
  const text = withoutMarkup(readable(event.text, root)).trim();
  if (text === "") return;
  if (state.steps.length === 0 && text.length >= LEAST_BRIEF_CHARS) {
    state.opening = { position: event.position, text: abridgeRequest(text, SUMMARY_CHARS) };
  }
  addStep(state.steps, messageStep(event, text, place), limits);
  if (late) return;
  noteReply(state.checks, { position: event.position, text });
  guessDecisions(state, event, sentencesOf(text), "agent");
  if (run) run.reply = briefQuote({ position: event.position, text });
}

/** The plan is the agent's writing, and so no request: the goal stays what the user asked for. */
export function foldApproval(state: Checkpoint, event: LogEvent<"plan.approved">, { root, place }: FoldContext): void {
  const text = withoutMarkup(readable(event.text, root)).trim();
  if (text === "" || place < (state.approved?.place ?? 0)) return;
  state.approved = { position: event.position, place, text: abridgeRequest(text, 2 * SUMMARY_CHARS) };
}

export function foldCompaction(state: Checkpoint, event: LogEvent<"context.compacted">, context: FoldContext): void {
  const { root, place } = context;
  const summary = withoutMarkup(readable(event.summary.trimStart().replace(SCRATCH_WORK, ""), root));
  const text = summary.replace(/^(?:Summary:|<summary>)|<\/summary>$/g, "").trim();
  if (text === "" || place < (state.compaction?.place ?? 0)) return;
  state.compaction = { position: event.position, place, text: abridgeReply(text, 2 * SUMMARY_CHARS) };
}

function momentOf({ steps, plan, task }: Checkpoint, { run, late }: FoldContext): Pick<Moment, "reply" | "midTask"> {
  if (late) return { reply: null, midTask: false };
  const last = steps.findLast(({ role }) => role !== "user");
  const stopped = run?.status === "partial" || run?.status === "failed";
  const replied = last?.role === "assistant" && !last.partial && !stopped;
  // An item that is still in progress when the turn is over shows a plan that the agent does not keep up.
  const statuses = new Set(plan.steps.map(({ status }) => status));
  const planUnderWay =
    statuses.has("pending") && !statuses.has("in_progress") && plan.movedAt > (task.requests.at(-1)?.place ?? 0);
  return {
    reply: replied ? quoteOf(last) : null,
    midTask: planUnderWay || (last !== undefined && !replied && run?.status !== "completed"),
  };
}

function messageStep(event: LogEvent<"message.user" | "message.assistant">, text: string, place: number): KeptStep {
  const role = event.type === "message.user" ? "user" : "assistant";
  const partial = event.status === "partial";
  return { position: event.position, place, role, text, whole: true, partial, does: null, result: null };
}
