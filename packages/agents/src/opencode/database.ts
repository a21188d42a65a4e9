// OpenCode's database, in the shape of its export. It also holds credentials: only these three tables are ever read.
import { ContinuityError } from "@agent-continuity/core/errors";
import { asRow, asText, isRow, parseJson, type Row } from "../transcript/loose-json.ts";
import { countDamage, type Flaws, type Mark, type RowSource } from "../transcript/row-source.ts";
import { openDatabase, queryOnce, type ReadOnlyDatabase } from "../transcript/sqlite/database.ts";

const SESSIONS = `
  SELECT *,
    max(time_updated, coalesce((SELECT max(time_created) FROM message WHERE session_id = session.id), 0)) AS updated
  FROM session`;
const MESSAGES = "SELECT id, time_created FROM message WHERE session_id = ? ORDER BY time_created, id";
const MESSAGE = "SELECT data FROM message WHERE id = ?";
const PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id";

export async function listSessions(file: string): Promise<Row[]> {
  return (await queryOnce(file, `${SESSIONS} ORDER BY time_created, id`)).map(sessionInfo);
}

/** Older versions have no `permission`. */
function sessionInfo({ id, project_id, parent_id, directory, title, permission, updated }: Row): Row {
  const rules = parseJson(asText(permission) ?? "");
  return { id, projectID: project_id, parentID: parent_id, directory, title, permission: rules, updated };
}

export async function openSession(file: string, id: string): Promise<RowSource> {
  const database = await openDatabase(file);
  try {
    const [session] = await database.all(`${SESSIONS} WHERE id = ?`, id);
    if (!session) throw new ContinuityError("not_found", `${file} has no conversation ${id}.`);
    const messages = await database.all(MESSAGES, id);
    return sessionSource(
      database,
      sessionInfo(session),
      messages.map((message) => asText(message.id) ?? ""),
    );
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Its mark counts messages, and stops after the last reply before which nothing can change any more. */
function sessionSource(database: ReadOnlyDatabase, session: Row, ids: string[]): RowSource {
  let [read, settled] = [0, 0];
  return {
    async *rows(flaws, from) {
      yield { info: session };
      read = settled = from?.offset ?? 0;
      let changing = false;
      for (const id of ids.slice(read)) {
        const [info = {}] = parseRows(await database.all(MESSAGE, id), flaws);
        const complete = asRow(info.time).completed !== undefined;
        read += 1;
        changing ||= info.role === "assistant" && !complete;
        if (complete && !changing) settled = read;
        if (Object.keys(info).length > 0)
          yield { info: { role: null, ...info, id }, parts: parseRows(await database.all(PARTS, id), flaws) };
      }
    },
    mark: () => ({ offset: settled, line: 0, proof: ids[settled - 1] ?? "" }),
    holds: (mark: Mark) => mark.offset > 0 && ids[mark.offset - 1] === mark.proof,
    progress: () => read / Math.max(ids.length, 1),
    close: () => database.close(),
  };
}

function parseRows(records: Row[], flaws: Flaws): Row[] {
  const rows = records.map(({ data }) => parseJson(asText(data) ?? ""));
  for (const row of rows) if (!isRow(row)) countDamage(flaws);
  return rows.filter(isRow);
}
