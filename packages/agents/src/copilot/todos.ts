// Copilot CLI has no tool for its to-do list: the model writes SQL against a table, `todos`. These are the plain forms
// of INSERT, UPDATE and DELETE. Any other statement leaves the plan as it was.
import type { RunFact } from "@agent-continuity/core/events/event";
import type { PlanItem } from "@agent-continuity/core/events/run-bodies";
import { planStatus } from "../tools/call.ts";
import { type Recent, remember, take } from "../transcript/recent.ts";

/** The status of each row, by its id. */
export type Todos = Recent<string>;

type Columns = Partial<Record<string, string>>;
/** The texts that stand in a piece of SQL. */
type TextsIn = (sql: string) => string[];

const MAX_TODOS = 200;
const TEXT_OR_COMMENT = /'[^']*(?:''[^']*)*'|"[^"]*"|--.*/g;
const INSERT = /^insert (?:or (\w+) )?into todos ?\(([\w, ]+)\) ?values(.*)/;
const CHANGE = /^(?:update todos set (.*?)|delete from todos)(?: where (.*))?$/;
const CONDITION = /^(id|status) ?(=|!=|<>|(?:not )?in) ?(?:#\d+|\([#\d, ]+\))$/;

/** What a query that succeeded did to the plan. */
export function todoChanges(query: string, todos: Todos): RunFact<"plan.updated">[] {
  // Texts are set aside, and numbered, so that nothing in them is taken for SQL.
  const texts: string[] = [];
  const bare = query.replace(TEXT_OR_COMMENT, (found) =>
    found.startsWith("--") ? "" : `#${texts.push(found.slice(1, -1).replaceAll("''", "'")) - 1}`,
  );
  const textsIn: TextsIn = (sql) => Array.from(sql.matchAll(/#(\d+)/g), ([, index]) => texts[Number(index)] ?? "");

  const items: PlanItem[] = [];
  for (const written of bare.toLowerCase().replace(/\s+/g, " ").split(";")) {
    const statement = written.trim();
    for (const { id, title, status } of [
      ...inserted(statement, todos, textsIn),
      ...changed(statement, todos, textsIn),
    ]) {
      if (id === undefined) continue;
      const before = take(todos, id);
      if (status !== "deleted") remember(todos, id, status ?? before ?? "pending", MAX_TODOS);
      items.push({ id, text: title, status: planStatus(status) });
    }
  }
  return items.length === 0 ? [] : [{ type: "plan.updated", mode: "merge", items }];
}

function inserted(statement: string, todos: Todos, textsIn: TextsIn): Columns[] {
  const [, onConflict, names = "", values = ""] = INSERT.exec(statement) ?? [];
  const columns = names.split(",").map((name) => name.trim());
  const rows = Array.from(values.matchAll(/\(((?:[^()]|\([^()]*\))*)\)/g), ([, row = ""]): Columns => {
    const cells = row.split(",");
    const given = columns.map((name, index) => [name, textsIn(cells[index] ?? "")[0]]);
    return { status: "pending", ...Object.fromEntries(given) };
  });
  return onConflict === "ignore" ? rows.filter((row) => !todos.some(([id]) => id === row.id)) : rows;
}

function changed(statement: string, todos: Todos, textsIn: TextsIn): Columns[] {
  const [found, assignments, where] = CHANGE.exec(statement) ?? [];
  if (found === undefined) return [];
  const assigned = (column: string) =>
    textsIn(new RegExp(`\\b${column} ?= ?#\\d+`).exec(assignments ?? "")?.[0] ?? "")[0];
  const change =
    assignments === undefined ? { status: "deleted" } : { status: assigned("status"), title: assigned("title") };
  if (Object.values(change).every((value) => value === undefined)) return [];
  const holds = (condition: string, row: Columns) => {
    const [, column = "", operator = ""] = CONDITION.exec(condition) ?? [];
    return textsIn(condition).includes(row[column] ?? "") === ["=", "in"].includes(operator);
  };
  const choices = where?.split(" or ").map((choice) => choice.split(" and ")) ?? [[]];
  if (!choices.flat().every((condition) => CONDITION.test(condition))) return [];
  return todos
    .filter(([id, status]) => choices.some((all) => all.every((condition) => holds(condition, { id, status }))))
    .map(([id]) => ({ id, ...change }));
}
