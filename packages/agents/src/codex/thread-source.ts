// A thread's rows: its name, then its files in order, with the rows that a fork inherits after its first.
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { fileSource } from "../transcript/file/file-source.ts";
import { TextBytes } from "../transcript/file/text-bytes.ts";
import { asInteger, asRow, asText, type Row } from "../transcript/loose-json.ts";
import { type Flaws, type Mark, noFlaws, type RowSource } from "../transcript/row-source.ts";
import { findRollout, metaOf, nameIndexNear, threadFiles } from "./rollouts.ts";

interface Part {
  file: string;
  source: RowSource;
  /** The names and sizes of the files before it. */
  after: string;
}

export async function openThread(named: string, own: RowSource): Promise<RowSource> {
  const { id } = await metaOf(named);
  const parts: Part[] = [];
  let after = "";
  try {
    for (const file of threadFiles(named)) {
      if (file !== named && (await metaOf(file)).id !== id) continue;
      const { size } = statSync(file);
      parts.push({ file, after, source: file === named ? own : fileSource(await TextBytes.open(file)) });
      after += `${path.basename(file)}:${size};`;
    }
  } catch (error) {
    for (const { source } of parts) if (source !== own) await source.close();
    throw error;
  }
  return threadSource(parts, await latestName(named, id));
}

function threadSource(parts: Part[], name: Row | undefined): RowSource {
  let current = 0;
  /** Whether the latest row is from one of the parts. */
  let isOwn = false;
  const partAt = (mark: Mark): number => parts.findIndex(({ after }) => after === mark.after);

  async function* rows(flaws: Flaws, from?: Mark): AsyncGenerator<Row> {
    if (name) yield { type: "session_index", payload: name };
    const start = from ? partAt(from) : 0;
    for (const [index, { file, source }] of parts.entries()) {
      if (index < start) continue;
      current = index;
      let isFirst = !from || index > start;
      for await (const row of source.rows(flaws, isFirst ? undefined : from)) {
        isOwn = true;
        yield isFirst && index > 0 ? { ...row, continues: true } : row;
        isOwn = false;
        if (isFirst && index === 0) yield* inherited(file, row, new Set(parts.map((part) => part.file)));
        isFirst = false;
      }
    }
  }

  return {
    rows,
    mark(thorough) {
      const mark = parts[current]?.source.mark(thorough);
      return mark && { ...mark, after: parts[current]?.after };
    },
    holds: (mark, thorough) => parts[partAt(mark)]?.source.holds(mark, thorough) ?? false,
    pointer() {
      const pointer = isOwn ? parts[current]?.source.pointer?.() : undefined;
      return pointer && { ...pointer, part: current };
    },
    rowAt: (pointer) => parts[pointer.part ?? 0]?.source.rowAt?.(pointer),
    later: () => parts.slice(1).map(({ source }) => source),
    progress: () => (current + (parts[current]?.source.progress() ?? 0)) / parts.length,
    async close() {
      for (const { source } of parts) await source.close();
    },
  };
}

async function latestName(rollout: string, id: unknown): Promise<Row | undefined> {
  const index = nameIndexNear(rollout);
  if (index === undefined || id === undefined || !existsSync(index)) return undefined;
  let latest: Row | undefined;
  for await (const row of rowsIn(index)) if (row.id === id) latest = row;
  return latest;
}

/** A fork only points at its parent. */
async function* inherited(file: string, meta: Row, visited: Set<string>): AsyncGenerator<Row> {
  const base = asRow(asRow(meta.payload).history_base);
  const id = asText(base.thread_id);
  const parent = id === undefined ? undefined : findRollout(file, id);
  if (parent === undefined || visited.has(parent)) return;
  visited.add(parent);
  const end = asInteger(base.end_ordinal_exclusive) ?? 0;
  for await (const row of wholeHistory(parent, visited)) {
    if ((asInteger(row.ordinal) ?? 0) >= end && row.type !== "session_meta") return;
    yield row;
  }
}

async function* wholeHistory(file: string, visited: Set<string>): AsyncGenerator<Row> {
  for await (const row of rowsIn(file)) {
    yield row;
    if (row.type === "session_meta") yield* inherited(file, row, visited);
  }
}

async function* rowsIn(file: string): AsyncGenerator<Row> {
  const bytes = await TextBytes.open(file);
  try {
    yield* fileSource(bytes).rows(noFlaws());
  } finally {
    bytes.close();
  }
}
