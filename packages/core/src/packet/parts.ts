// Each part of a packet, for both layouts: where it goes, how it reads, and how it is cut.
import { abridgeProposal, abridgeReply, abridgeRequest } from "../checkpoint/abridge.ts";
import { cutStart, cutText, oneLine } from "../text/cut.ts";
import type { RecentStep } from "../wire/checkpoint-view.ts";
import type { Items, Part, Whole } from "./items.ts";
import {
  caveats,
  decisionLine,
  failureLine,
  itemLine,
  listed,
  mergeLine,
  noteLine,
  omittedLine,
  passedLine,
  quoted,
  said,
  stepLine,
  withData,
} from "./lines.ts";
import { lastRunLine } from "./run-lines.ts";

interface Description<Item> {
  /** Its heading in a text packet. Parts under one heading stand together in the table. */
  heading?: string;
  /** Words that lead its items in. Unless they end in a line break, the items share their line. */
  label?: string;
  line(item: Item): string;
  /** The item with about `chars` characters. Without this it is whole or absent. */
  cut?(item: Item, chars: number): Item;
  /** A shorter cut is not worth showing. */
  leastTokens?: number;
  /** Its items read in the order in which they happened, and not in their order of need. */
  inOrder?: true;
  /** A reader would take the list for complete, so the packet counts what it lacks. */
  counted?: true;
}

/** In JSON, a part is a list or else one value. */
type Row<P extends Part> = Description<Items[P]> &
  (NonNullable<Whole[P]> extends unknown[] ? { list: true } : { list?: never });

interface Command {
  text: string;
  output?: string | undefined;
}

/** What a command keeps of the room that it shares with its output. */
const COMMAND_SHARE = 0.45;

const cutWith =
  (cut: typeof cutText) =>
  <T extends { text: string }>(item: T, chars: number): T => ({ ...item, text: cut(item.text, chars) });
const keepStart = cutWith(cutText);
const asRequest = cutWith(abridgeRequest);
const asProposal = cutWith(abridgeProposal);
const asReply = cutWith(abridgeReply);
/** An agent's summary ends with the work in hand, which is what the rest of a packet is least likely to hold. */
const keepEnd = cutWith(cutStart);

function withOutput<T extends Command>(item: T, chars: number, cut = cutText): T {
  const { output } = item;
  if (!output) return { ...item, text: cut(item.text, chars) };
  const text = cut(item.text, Math.max(chars - output.length, Math.ceil(chars * COMMAND_SHARE)));
  return { ...item, text, output: cutText(output, chars - text.length) };
}

/** A command line prepares first, and checks last. */
function asCheck<T extends Command>(item: T, chars: number): T {
  return withOutput(item, chars, cutStart);
}

function cutStep(step: RecentStep, chars: number): RecentStep {
  if (step.role === "tool") return withOutput(step, chars);
  return step.role === "user" ? asRequest(step, chars) : asReply(step, chars);
}

const list = true;
const path = (name: string): string => ` ${name}`;

/** In the order of a text packet. */
export const PARTS: { [P in Part]: Row<P> } = {
  title: { line: (title) => `# ${title}`, cut: cutText },
  status: { line: (status) => (status === "active" ? "" : `This session is ${status}.`) },
  last_run: { line: lastRunLine, cut: (run, chars) => ({ ...run, detail: run.detail && cutText(run.detail, chars) }) },
  notices: { list, line: (notice) => `Note: ${oneLine(notice)}`, cut: cutText },

  goal: {
    heading: "Goal",
    line: (goal) => (goal.id ? `[${goal.id}] ${quoted(goal.text)}${caveats(goal)}` : said(goal)),
    cut: asRequest,
  },
  opening: {
    heading: "Goal",
    line: (brief) => `Before any request, the log has the agent's ${said(brief)}`,
    cut: asRequest,
  },
  former_goal: { heading: "Goal", line: (first) => `The first request was ${said(first)}`, cut: asRequest },
  latest_request: { heading: "Latest request", line: said, cut: asRequest },
  in_reply_to: {
    heading: "Latest request",
    line: (reply) => `In reply to the agent's ${said(reply)}`,
    cut: asProposal,
  },
  rules: { heading: "Rules from the user", list, line: itemLine, cut: keepStart, inOrder: true, counted: true },
  earlier_rules: {
    heading: "Rules from the user",
    label: "Given for earlier work, and may still hold:\n",
    list,
    line: itemLine,
    cut: keepStart,
    inOrder: true,
  },
  project_notes: {
    heading: "Notes for the whole project",
    list,
    line: noteLine,
    cut: keepStart,
    leastTokens: 40,
    counted: true,
  },
  refused: {
    heading: "Refused by the user, a hook or a permission rule",
    list,
    line: (call) => itemLine(call, `\`${call.text}\``),
    cut: keepStart,
    inOrder: true,
  },
  handoff: {
    heading: "Handoff",
    line: (note) =>
      `[${note.id}] from ${note.from}${note.to ? ` to ${note.to}` : ""}${note.text && `: ${quoted(note.text)}`}${caveats(note)}`,
    cut: asRequest,
  },
  summary: { heading: "Summary", line: said, cut: asReply },
  approved_plan: { heading: "The plan that the user approved", line: said, cut: asRequest, leastTokens: 40 },
  next_actions: { heading: "Next", list, line: (action) => `- ${oneLine(action)}`, cut: cutText, counted: true },
  noted_actions: { heading: "Next", list, line: itemLine, cut: keepStart },
  plan: {
    heading: "Plan, still to do",
    list,
    line: (step) => `${itemLine(step)}${step.status === "in_progress" ? " (in progress)" : ""}`,
    cut: keepStart,
    counted: true,
  },

  latest_reply: { heading: "Latest reply", line: said, cut: asReply },
  recent: {
    heading: "Recent activity",
    list,
    line: stepLine,
    cut: cutStep,
    leastTokens: 22,
    inOrder: true,
  },
  failures: { heading: "Still failing", list, line: failureLine, cut: asCheck, inOrder: true, counted: true },
  last_passed: { heading: "Last check that passed", line: passedLine, cut: asCheck },
  also_passed: { heading: "Last check that passed", label: "Also:", list, line: ({ text }) => ` \`${text}\`` },
  commits: { heading: "Commits and pull requests", list, line: listed, cut: keepStart, inOrder: true },
  pull_requests: { heading: "Commits and pull requests", list, line: listed, inOrder: true },
  files_changed: { heading: "Files, latest first", label: "Changed:", list, line: path, counted: true },
  files_from: {
    heading: "Files, latest first",
    line: (source) => (source === "git" ? "" : "(From the transcript: may be incomplete.)"),
  },
  files_deleted: { heading: "Files, latest first", label: "Deleted:", list, line: path },
  files_renamed: {
    heading: "Files, latest first",
    label: "Renamed:",
    list,
    line: ({ from, to }) => ` ${from} → ${to}`,
  },
  files_in_use: { heading: "Files, latest first", label: "Read:", list, line: path },
  artifacts: {
    heading: "Artifacts",
    list,
    line: (artifact) => `- ${artifact.kind}: ${artifact.path} (${artifact.artifact_id})`,
    counted: true,
  },

  merges: { heading: "Merged from other branches", list, line: mergeLine, cut: asRequest, inOrder: true },
  merged_findings: {
    heading: "Merged from other branches",
    list,
    line: ({ branch, text, output }) => withData(`- On ${JSON.stringify(branch)}, ${oneLine(text)}`, output),
    cut: withOutput,
    leastTokens: 24,
    inOrder: true,
  },
  decisions: {
    heading: "Decisions and dead ends",
    list,
    line: decisionLine,
    cut: keepStart,
    inOrder: true,
  },
  dead_end: {
    heading: "Decisions and dead ends",
    line: ({ position, text, output }) => withData(`- #${position} led nowhere: \`${text}\``, output),
    cut: withOutput,
  },
  lessons: {
    heading: "After a failure, the agent said",
    list,
    line: listed,
    cut: keepStart,
    leastTokens: 30,
    inOrder: true,
  },
  done: { heading: "Done", list, line: itemLine, cut: keepStart, leastTokens: 24 },
  earlier_plan: { heading: "Earlier plan, never ticked off and perhaps done", list, line: itemLine, cut: keepStart },
  earlier_failures: {
    heading: "Failed earlier, perhaps worked round",
    list,
    line: (failure) => itemLine(failure, `\`${failure.text}\``),
    cut: keepStart,
  },
  earlier_requests: {
    heading: "Earlier, the user said",
    list,
    line: listed,
    cut: asRequest,
    leastTokens: 18,
    inOrder: true,
  },
  agent_summary: { heading: "The agent's summary of earlier work", line: said, cut: keepEnd, leastTokens: 70 },
  earlier_runs: {
    heading: "Earlier runs",
    list,
    line: ({ position, agent, date, ended, text }) => `- #${position} ${date} ${agent}, ${ended}. ${text}`,
    cut: keepStart,
    inOrder: true,
  },
  omitted: { line: omittedLine },
};

export const PART_NAMES: Part[] = Object.keys(PARTS) as Part[];

export function describePart<P extends Part>(part: P): Description<Items[P]> & { list?: true } {
  return PARTS[part];
}
