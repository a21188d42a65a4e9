// What stands around a tool call in its log: its result, the request behind it, and what the agent had read.
import { posix } from "node:path";
import { type Call, type Result, textShown } from "@agent-continuity/core/blame/calls";
import { requestBehind } from "@agent-continuity/core/blame/request";
import type { Run } from "@agent-continuity/core/session/run";
import type { Source } from "@agent-continuity/core/wire/edits";
import type { Db } from "../schema.ts";
import { asStored, type Probe, probeLogs } from "./probes.ts";
import { loadRuns } from "./runs.ts";

export interface PlacedCall {
  line: Probe["line"];
  call: Call;
}

/** How many events away from a call each is looked for. */
const REACH = { result: 2000, reading: 1000, request: 20_000 };
const READINGS = 8;
const REQUESTS = 4;

export async function withResults<T extends PlacedCall>(db: Db, calls: T[]): Promise<(T & { result?: Result })[]> {
  const probes = calls.map(({ line, call: { position, call_id } }) => ({
    line,
    first: position + 1,
    last: position + REACH.result,
    holding: call_id === undefined ? "" : `{"call_id":"${asStored(call_id)}"`,
  }));
  const found = await probeLogs(db, "tool.returned", { first: 1 }, probes);
  return calls.map((each, index) => ({
    ...each,
    result: found[index]?.find(({ call_id }) => call_id === each.call.call_id),
  }));
}

export async function withSources<T extends PlacedCall>(
  db: Db,
  calls: T[],
): Promise<(T & { run: Run | undefined; source: Source })[]> {
  const probes = calls.map(({ line, call }) => {
    // What a subagent was told came from its agent. The person's request is on the branch that started it.
    const last = line.branch.reason === "subagent" ? line.branch.fork_position : (call.follows ?? call.position);
    return { line, first: last - REACH.request, last };
  });
  const requests = await probeLogs(db, "message.user", { last: REQUESTS }, probes);
  const refs = calls.map(({ line, call }) => ({ session_id: line.session.session_id, run_id: call.run_id }));
  const runOf = await loadRuns(db, refs);
  return calls.map((each, index) => {
    const { session_id, title } = each.line.session;
    const { branch_id, position, author: user, at, run_id } = each.call;
    const run = runOf({ session_id, run_id });
    const request = requestBehind(requests[index] ?? []);
    const source: Source = { session_id, branch_id, position, title, user, agent: run?.agent ?? null, at, ...request };
    return { ...each, run, source };
  });
}

/** For each call, what the agent had been shown of the file at its `path`. */
export async function readingsBefore(db: Db, calls: (PlacedCall & { path: string })[]): Promise<string[][]> {
  const probes = calls.map(({ line, call: { position }, path }) => ({
    line,
    first: position - REACH.reading,
    last: position - 1,
    holding: asStored(posix.basename(path)),
  }));
  const earlier = await probeLogs(db, "tool.called", { last: READINGS }, probes);
  const readings = await withResults(
    db,
    calls.flatMap(({ line, path }, index) => (earlier[index] ?? []).map((call) => ({ line, call, path, index }))),
  );
  const shown = calls.map((): string[] => []);
  for (const { call, result, path, index } of readings) {
    const text = textShown(call, result, path);
    if (text) shown[index]?.push(text);
  }
  return shown;
}
