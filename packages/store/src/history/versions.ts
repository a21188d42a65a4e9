// The versions of a file that recorded work holds, each with the commands that may have made it.
import { commandText, generates, ranThrough, wroteLast } from "@agent-continuity/core/blame/calls";
import { groupBy } from "@agent-continuity/core/group-by";
import type { PastCommand, PastVersion } from "@agent-continuity/core/wire/edits";
import { isText, MAX_COMPARED_BYTES } from "@agent-continuity/core/work/file-diff";
import type { Db } from "../schema.ts";
import { openWorks, type Work } from "../work/contents.ts";
import type { KeyedEvents } from "./keyed-events.ts";
import { type Probe, probeLogs } from "./probes.ts";
import { readingsBefore, withResults, withSources } from "./surroundings.ts";

interface Recorded {
  line: Probe["line"];
  work: Work;
  /** The record before it on its branch. */
  earlier: Work | undefined;
}

type Change = Recorded & Pick<PastVersion, "path" | "text" | "earlier_text">;

const MAX_VERSIONS = 60;
const MAX_CALLS_BETWEEN = 300;

export async function versionsIn(
  db: Db,
  { found }: KeyedEvents<"workspace.captured">,
  paths: string[],
): Promise<PastVersion[]> {
  const probes = found.map(({ line, event }) => ({ line, first: 1, last: event.position - 1 }));
  const earlier = await probeLogs(db, "workspace.captured", { last: 1 }, probes);
  const records = found.map(({ line, event }, index) => ({ line, work: event, earlier: earlier[index]?.[0] }));

  const all: Change[] = [];
  for (const ofSession of groupBy(records.toReversed(), ({ line }) => [line.session.session_id])) {
    if (all.length < MAX_VERSIONS) all.push(...(await changesIn(db, ofSession, paths)));
  }
  const changes = all.sort((one, other) => one.work.at.localeCompare(other.work.at)).slice(-MAX_VERSIONS);
  const commands = await commandsBehind(db, changes);
  return changes.map(({ line, work, earlier: before, ...file }, index) => ({
    session_id: line.session.session_id,
    branch_id: work.branch_id,
    position: work.position,
    at: work.at,
    ...file,
    base_commit: work.base_commit,
    earlier_commit: before ? before.base_commit : (work.start_commit ?? work.base_commit),
    commands: commands[index] ?? [],
  }));
}

async function changesIn(db: Db, records: [Recorded, ...Recorded[]], paths: string[]): Promise<Change[]> {
  const works = new Map(
    records.flatMap(({ work, earlier = work }) => [work, earlier]).map((work) => [work.event_id, work]),
  );
  const contents = await openWorks(db, records[0].line.session.session_id, [...works.values()]);
  const changes = records.flatMap((record) =>
    paths.flatMap((path) => {
      const { work, earlier } = record;
      // A file that came only by `handoff --include` may be a credential, and is not passed round in answers.
      if (work.included_files?.includes(path)) return [];
      const [now, before] = [work, earlier].map((each) =>
        each?.changed_files.includes(path) ? (contents.history.fileAt(each.tree, path) ?? "") : null,
      );
      const isPushed =
        now === null &&
        work.base_commit !== earlier?.base_commit &&
        work.changes?.some((change) => change.path === path);
      return isPushed || (now && now !== before) ? [{ ...record, path, now, before }] : [];
    }),
  );
  const ids = changes.flatMap(({ now, before }) => [now ?? "", before ?? ""]);
  const blobs = await contents.read(ids.filter((id) => (contents.sizeOf(id) ?? 0) <= MAX_COMPARED_BYTES));
  const textOf = (id: string | null | undefined) => {
    const content = blobs.get(id ?? "");
    return id === null ? null : content && isText(content) ? content.toString() : undefined;
  };
  return changes.flatMap(({ now, before, ...change }) => {
    const [text, earlier_text] = [textOf(now), before === "" ? "" : textOf(before)];
    return text === undefined || earlier_text === undefined ? [] : [{ ...change, text, earlier_text }];
  });
}

async function commandsBehind(db: Db, changes: Change[]): Promise<PastCommand[][]> {
  const probes = changes.map(({ line, work, earlier }) => ({
    line,
    first: earlier?.position ?? 1,
    last: work.position,
  }));
  const between = await probeLogs(db, "tool.called", { last: MAX_CALLS_BETWEEN }, probes);
  const suspects = changes.flatMap(({ line, path, work }, index) => {
    const calls = (between[index] ?? []).toReversed();
    return calls.flatMap((call, order) => {
      const text = commandText(call, calls.slice(0, order), path);
      return text === undefined ? [] : [{ line, call, path, work, text, index }];
    });
  });
  const ran = (await withResults(db, suspects)).filter(({ call, result }) => ranThrough(call, result));
  const readings = await readingsBefore(db, ran);
  const commands = changes.map((): PastCommand[] => []);
  for (const [order, { call, result, path, work, text, index, run, source }] of (
    await withSources(db, ran)
  ).entries()) {
    commands[index]?.push({
      source,
      text,
      generates: generates(call, path, run) && wroteLast(call, result, work, path),
      seen: readings[order] ?? [],
    });
  }
  return commands;
}
