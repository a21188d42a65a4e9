import path from "node:path";
import { agentsWith, requireAgent } from "@agent-continuity/agents/agents";
import {
  importFiles,
  importFound,
  type ImportReport,
  type ManyOptions,
} from "@agent-continuity/capture/ingest/import-many";
import { COLLISION_HINT, collisionMessage } from "@agent-continuity/capture/ingest/notes";
import { ContinuityError } from "@agent-continuity/core/errors";
import { plural } from "@agent-continuity/core/packet/age";
import { findRepository } from "@agent-continuity/workspace/repository";
import { type Command, defineCommand } from "../../command.ts";
import { id } from "../../id-parameters.ts";
import { flag, option, optionalArgument, repeated } from "../../parameters.ts";
import { projectOption } from "../../project-parameter.ts";
import { encodingOption } from "../../text-input.ts";
import { oneLine, table } from "../../views/table.ts";

const titles = agentsWith("transcripts").map(({ title }) => title);

export const command: Command = defineCommand({
  summary: "Record transcripts of coding agents, or chat logs",
  details:
    `Reads ${titles.join(", ")}, ATIF and plain chat logs, and knows each by its content. ` +
    "Importing a file again adds only what is new. Rewinds, forks and subagents become branches.",
  parameters: {
    files: optionalArgument(repeated("FILE", "A transcript, or an agent's database")),
    from: option("AGENT", "Find this agent's transcripts of this repository"),
    all: flag("Find those of every folder, and without --from of every agent, the newest first"),
    sessionId: id("sess", "Record into this session, now and on later imports"),
    branch: option("BR", "With --session-id, the branch to record on"),
    project: projectOption("The project of new sessions; by default the transcript's repository, else this one"),
    encoding: encodingOption,
    includePaused: flag("Record what was said while capture was paused or uninstalled too"),
    revive: flag("Import a transcript although its session was deleted or pruned"),
  },
  resultFields: {
    "sessions[]":
      "One for each conversation, with the fields below. `store`, `session_id`, `branch_id` and `run_id` say where it is now",
    added: "New events, its subagents' included. The events that begin and end a run are not counted",
    left_out: "Records and content blocks that are left out on purpose, among those read this time",
    "unknown, damaged": "Records and blocks of a kind that we do not know, and records that are not JSON in UTF-8",
    collisions:
      "Records that have the id of an earlier, different one. Both are stored, and then the import fails with `integrity_failure`",
    withheld: "Events that a pause kept out",
    truncated: "Items that were too large to keep whole",
    ending: "`status` and `stop_reason`, or null while a turn is under way",
    notes: "The counts in words, with the first damaged lines' numbers",
  },
  examples: [
    "agent-continuity import examples/cart-fix.jsonl",
    "agent-continuity import --from claude",
    "agent-continuity import --all",
  ],
  async run({ files, from, all, ...given }, context) {
    if (files.length > 0 === (from !== undefined || all))
      throw usageError("Name either transcript files, or which to find with --from or --all.");
    if (given.branch !== undefined && given.sessionId === undefined) throw usageError("--branch needs --session-id.");
    if (given.encoding !== undefined && files.length === 0)
      throw usageError("--encoding is for files that you name. Agents write their own transcripts in UTF-8.");

    const { client, cwd, env } = context;
    const options: ManyOptions = {
      ...given,
      onProgress: ({ done, total, share }) =>
        context.progress(`Importing: ${Math.floor(share * 100)}%, ${done} of ${plural(total, "transcript")}`),
    };
    const root = all ? undefined : (findRepository(cwd)?.root ?? cwd);
    const agent = from === undefined ? undefined : requireAgent(from, "transcripts").name;
    process.once("SIGINT", () => {
      context.warn("The import is not complete. Run it again to add the rest.");
      process.kill(process.pid, "SIGINT");
    });
    const report = await (files.length > 0
      ? importFiles(client, files, { ...options, cwd })
      : importFound(client, { root, worktrees: true, env, agent }, options));
    const colliding = report.sessions.filter(({ collisions }) => collisions > 0);
    if (colliding.length > 0) {
      throw new ContinuityError("integrity_failure", colliding.map(collisionMessage).join(" "), {
        hint: COLLISION_HINT,
      });
    }
    return {
      data: report,
      text: () => describe(report, context.client.store.address, { all, isSearch: files.length === 0 }),
    };
  },
});

function usageError(message: string): ContinuityError {
  return new ContinuityError("invalid_input", message, {
    hint: "Use `import FILE…`, `import --from AGENT` or `import --all`.",
  });
}

function describe(
  { sessions, skipped }: ImportReport,
  chosen: string,
  how: { all: boolean; isSearch: boolean },
): string {
  const listed = sessions.filter(({ added }) => added > 0 || !how.isSearch);
  const unchanged = sessions.length - listed.length;
  const kept = sessions.filter(({ store }) => store !== chosen).length;
  const rows = listed.map(({ session_id, branch_id, agent, added, file }) => [
    session_id,
    branch_id,
    agent,
    added,
    path.basename(file),
  ]);
  const remarks = [
    ...(unchanged > 0 ? [`${plural(unchanged, "conversation")} had nothing new.`] : []),
    ...sessions.flatMap(({ file, notes }) => notes.map((note) => `${path.basename(file)}: ${note}`)),
    ...skipped.map(({ file, reason }) => `Skipped ${path.basename(file)}: ${reason}`),
    ...(kept > 0 ? [`${kept} of these did not go to ${chosen}. To move one there: agent-continuity push SESS`] : []),
  ];
  const noneFound = `No transcripts were found.${how.all ? "" : " With --all, those of every folder are imported."}`;
  const whenEmpty = sessions.length + skipped.length > 0 ? "Nothing was added." : noneFound;
  return [table(["SESSION", "BRANCH", "AGENT", "ADDED", "FILE"], rows, whenEmpty), ...remarks.map(oneLine)].join("\n");
}
