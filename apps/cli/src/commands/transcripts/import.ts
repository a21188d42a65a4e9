import path from "node:path";
import { agentsWith, requireAgent } from "@agent-continuity/agents/agents";
import { findTranscripts, type TranscriptQuery } from "@agent-continuity/capture/ingest/find-transcripts";
import { importNamedFile, importTranscript } from "@agent-continuity/capture/ingest/import-transcript";
import type { Imported, ImportOptions } from "@agent-continuity/capture/ingest/imported";
import { COLLISION_HINT, collisionMessage } from "@agent-continuity/capture/ingest/notes";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { findRepository } from "@agent-continuity/workspace/repository";
import { type Command, defineCommand } from "../../command.ts";
import type { Context } from "../../context.ts";
import { id } from "../../id-parameters.ts";
import { flag, option, optionalArgument, repeated } from "../../parameters.ts";
import { projectOption } from "../../project-parameter.ts";
import { encodingOption } from "../../text-input.ts";
import { oneLine, table } from "../../views/table.ts";

interface Report {
  sessions: Imported[];
  skipped: { file: string; reason: string }[];
}

const titles = agentsWith("transcripts").map(({ title }) => title);

export const command: Command = defineCommand({
  summary: "Record transcripts of coding agents, or chat logs",
  details:
    `Reads ${titles.join(", ")}, ATIF and plain chat logs, and knows each by its content. ` +
    "Importing a file again adds only what is new. Rewinds, forks and subagents become branches.",
  parameters: {
    files: optionalArgument(repeated("FILE", "A transcript, or an agent's database")),
    from: option("AGENT", "Find this agent's transcripts of this repository"),
    all: flag("With --from, those of every folder"),
    sessionId: id("sess", "Record into this session, now and on later imports"),
    branch: option("BR", "With --session-id, the branch to record on"),
    project: projectOption("The project of new sessions; by default the transcript's repository, else this one"),
    encoding: encodingOption,
    includePaused: flag("Record what was said while capture was paused or uninstalled too"),
    revive: flag("Import a transcript although its session was deleted or pruned"),
  },
  examples: ["agent-continuity import examples/cart-fix.jsonl", "agent-continuity import --from claude"],
  async run({ files, from, all, ...given }, context) {
    if (files.length > 0 === (from !== undefined))
      throw usageError("Name either transcript files or an agent with --from.");
    if (all && from === undefined) throw usageError("--all needs --from.");
    if (given.branch !== undefined && given.sessionId === undefined) throw usageError("--branch needs --session-id.");

    const onProgress = (file: string, share: number): void =>
      context.progress(`Importing ${path.basename(file)}: ${Math.floor(share * 100)}%`);
    const options: ImportOptions =
      from === undefined
        ? { ...given, onProgress, cause: "sent", cwd: context.cwd }
        : { ...given, onProgress, cause: "discovered" };
    const root = all ? undefined : (findRepository(context.cwd)?.root ?? context.cwd);
    const report = await (from === undefined
      ? importFiles(files, options, context)
      : importFound(
          {
            root,
            worktrees: true,
            env: context.env,
            agent: requireAgent(from, "transcripts").name,
          },
          options,
          context,
        ));
    const colliding = report.sessions.filter(({ collisions }) => collisions > 0);
    if (colliding.length > 0) {
      throw new ContinuityError("integrity_failure", colliding.map(collisionMessage).join(" "), {
        hint: COLLISION_HINT,
      });
    }
    return { data: report, text: () => describe(report, context.client.store.address) };
  },
});

function usageError(message: string): ContinuityError {
  return new ContinuityError("invalid_input", message, {
    hint: "Use `import FILE…` or `import --from AGENT [--all]`.",
  });
}

/** One bad file fails the command, but only after the others are in. */
async function importFiles(files: string[], options: ImportOptions, { client }: Context): Promise<Report> {
  const sessions: Imported[] = [];
  const failures: ContinuityError[] = [];
  for (const file of files) {
    try {
      sessions.push(...(await importNamedFile(client, file, options)));
    } catch (error) {
      if (files.length === 1 || !isAboutTheFile(error)) throw error;
      failures.push(error);
    }
  }
  const [failure] = failures;
  if (!failure) return { sessions, skipped: [] };
  const count = `Imported ${files.length - failures.length} of ${files.length} files.`;
  throw new ContinuityError(failure.code, [...failures.map(({ message }) => message), count].join(" "), {
    hint: failure.hint,
  });
}

/** Oldest first, so that a parent comes before its forks; the report has the newest first. */
async function importFound(query: TranscriptQuery, options: ImportOptions, { client }: Context): Promise<Report> {
  const report: Report = { sessions: [], skipped: [] };
  const onUnreadable = (file: string, { message }: Error) => report.skipped.push({ file, reason: message });
  const found = await findTranscripts({ ...query, onUnreadable });
  for (const { file, conversationId, cwd: heldIn } of found.toReversed()) {
    try {
      report.sessions.unshift(...(await importTranscript(client, file, { ...options, conversationId, heldIn })));
    } catch (error) {
      if (!isAboutTheFile(error)) throw error;
      report.skipped.push({ file, reason: error.message });
    }
  }
  return report;
}

function isAboutTheFile(error: unknown): error is ContinuityError {
  return isContinuityError(error, "invalid_input", "limit_exceeded", "not_found", "gone");
}

function describe({ sessions, skipped }: Report, chosen: string): string {
  const kept = sessions.filter(({ store }) => store !== chosen).length;
  const rows = sessions.map(({ session_id, branch_id, agent, added, file }) => [
    session_id,
    branch_id,
    agent,
    added,
    path.basename(file),
  ]);
  const remarks = [
    ...sessions.flatMap(({ file, notes }) => notes.map((note) => `${path.basename(file)}: ${note}`)),
    ...skipped.map(({ file, reason }) => `Skipped ${path.basename(file)}: ${reason}`),
    ...(kept > 0 ? [`${kept} of these did not go to ${chosen}. To move one there: agent-continuity push SESS`] : []),
  ];
  const whenEmpty = "No transcripts were found. With --all, those of every folder are imported.";
  return [table(["SESSION", "BRANCH", "AGENT", "ADDED", "FILE"], rows, whenEmpty), ...remarks.map(oneLine)].join("\n");
}
