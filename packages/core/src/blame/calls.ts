// What a tool call means for one file.
import posix from "node:path/posix";
import { outcomeOf } from "../checkpoint/checks.ts";
import { gistOfCommand } from "../checkpoint/command-gist.ts";
import { invocationsOf } from "../checkpoint/commands.ts";
import type { WorkspaceState } from "../events/attachment-bodies.ts";
import type { LogEvent } from "../events/event.ts";
import { intentOf } from "../events/intent.ts";
import type { FileEdit } from "../events/run-bodies.ts";
import type { Run } from "../session/run.ts";
import type { PastEdit } from "../wire/edits.ts";
import { SKEW_MS } from "./from-edits.ts";
import { editsOfCall } from "./keys.ts";
import { mayBeSameFile, mentionsFile } from "./mentions.ts";
import { stepsOf } from "./shell-edits.ts";

export type Call = LogEvent<"tool.called">;
export type Result = LogEvent<"tool.returned">;

const CLOCK_TICK_MS = 20;
const ABSOLUTE = /^(?:\/|~|\w:\/)/;
const EDITS_IN_PLACE = /\b(?:sed|perl)\b[^|;&\n]{0,200} -\w{0,3}i/;
/** Tools show a file with its lines numbered, or marked as in a diff. */
const LINE_MARGIN = /^(?: {0,8}\d+(?:[→\t|:]|\. ) ?|\+)/gm;

/** Nothing for a call that was refused, that failed, or that nothing shows to have ended. */
export function editsMade(call: Call, result: Result | undefined): FileEdit[] {
  const outcome = result && outcomeOf(result);
  if (outcome === "failed") return editsOfCall(call, true);
  return outcome === "passed" || outcome === "unknown" ? (result?.edits ?? editsOfCall(call)) : [];
}

export function placeInWorkTree(given: string, run: Run | undefined): Pick<PastEdit, "path" | "is_in_work_tree"> {
  const [path = "", cwd, root] = [given, run?.cwd, run?.work_tree].map((each) => each?.replaceAll("\\", "/"));
  const whole = ABSOLUTE.test(path) ? posix.normalize(path) : posix.join(cwd ?? "", path);
  const isInside = root !== undefined && whole.startsWith(`${root}/`);
  return { path: isInside ? whole.slice(root.length + 1) : whole, is_in_work_tree: isInside };
}

/** What a call that reads the file, and changes nothing, showed of it. */
export function textShown(call: Call, result: Result | undefined, path: string): string | undefined {
  const intent = intentOf(call);
  const reads =
    intent?.kind === "shell"
      ? programsOf(intent.command).every(({ kind }) => kind === "lookup") && editsOfCall(call).length === 0
      : intent?.kind === "read" && intent.paths.some((other) => mayBeSameFile(other, path));
  return reads ? result?.output.replace(LINE_MARGIN, "") : undefined;
}

/** The text of a command that may have changed the file, with the scripts that it ran among the `earlier` calls. */
export function commandText(call: Call, earlier: readonly Call[], file: string): string | undefined {
  const name = posix.basename(file);
  const intent = intentOf(call);
  if (intent?.kind !== "shell") return undefined;
  const { command } = intent;
  const running = programsOf(command).filter(({ kind, action }) => kind === "other" && !/^g(?:it|h)\b/.test(action));
  const scripts = earlier
    .flatMap((each) => editsOfCall(each))
    .filter(
      ({ path }) => posix.basename(path) !== name && running.some(({ text }) => text.includes(posix.basename(path))),
    );
  const text = [command, ...scripts.map(({ after }) => after)].join("\n");
  // What it plainly spells out is known as an edit, with the very file that it went to.
  const redirects =
    editsOfCall(call).length === 0 && stepsOf(command).some(({ output }) => output?.path.endsWith(name));
  const mayWrite = running.length > 0 || redirects;
  return EDITS_IN_PLACE.test(command) || (mayWrite && mentionsFile(text, file)) ? text : undefined;
}

/** A command that ends with a test has done its writing, though the test failed. */
export function ranThrough(call: Call, result: Result | undefined): boolean {
  const [intent, outcome] = [intentOf(call), result && outcomeOf(result)];
  if (outcome !== "failed") return outcome === "passed" || outcome === "unknown";
  return intent?.kind === "shell" && programsOf(intent.command).at(-1)?.kind === "check";
}

/** Whether a program's output became the file. One that only passes text on, as `cat` and git do, writes none. */
export function generates(call: Call, path: string, run: Run | undefined): boolean {
  const intent = intentOf(call);
  const steps = intent?.kind === "shell" ? stepsOf(intent.command) : [];
  return steps.some(({ words, output }) => {
    if (!output || output.appends || placeInWorkTree(output.path, run).path !== path) return false;
    const [program] = programsOf(words.join(" "));
    const readsIt = words.some((word) => word.endsWith(posix.basename(path)));
    return program?.kind === "other" && !program.action.startsWith("git") && !readsIt;
  });
}

/** Whether nobody wrote to the file between the call and the record of the work. */
export function wroteLast(call: Call, result: Result | undefined, work: WorkspaceState, path: string): boolean {
  const modifiedMs = work.modified_ms?.[work.changed_files.indexOf(path)] ?? 0;
  return modifiedMs >= Date.parse(call.at) - SKEW_MS && modifiedMs <= Date.parse(result?.at ?? "") + CLOCK_TICK_MS;
}

function programsOf(command: string) {
  return invocationsOf(gistOfCommand(command, null));
}
