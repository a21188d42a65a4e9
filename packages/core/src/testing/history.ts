import type { Body, EventHeader, Fact, LogEvent } from "../events/event.ts";
import type { PlanItem, ToolIntent } from "../events/run-bodies.ts";
import { idFromHex, type IdPrefix } from "../ids.ts";

const START_MS = Date.parse("2026-03-02T09:00:00Z");
const MINUTE_MS = 60_000;

export function testId(prefix: IdPrefix, number: number): string {
  return idFromHex(prefix, number.toString(16).padStart(32, "0"));
}

/** Builds a branch's events, a minute apart: `history().run("claude").user("add an index").events`. */
export function history(title = "A task"): History {
  return new History().add({ type: "session.created", title, project: "default", visibility: "project" });
}

export class History {
  readonly events: LogEvent[] = [];
  private runId: string | null = null;

  get position(): number {
    return this.events.length;
  }

  add(fact: Fact, header: Partial<EventHeader> = {}): this {
    const position = this.position + 1;
    const at = new Date(START_MS + position * MINUTE_MS).toISOString();
    this.events.push({
      position,
      event_id: testId("evt", position),
      branch_id: testId("br", 1),
      run_id: this.runId,
      author: "ada",
      at,
      recorded_at: at,
      hash: "0".repeat(64),
      ...header,
      ...fact,
    });
    return this;
  }

  run(agent = "claude", body: Partial<Body<"run.started">> = {}): this {
    this.runId = testId("run", this.position + 1);
    return this.add({ type: "run.started", agent, ...body });
  }

  finish(body: Partial<Body<"run.finished">> = {}): this {
    return this.add({ type: "run.finished", status: "completed", ...body });
  }

  user(text: string, body: Partial<Body<"message.user">> = {}): this {
    return this.add({ type: "message.user", text, status: "completed", ...body });
  }

  assistant(text: string): this {
    return this.add({ type: "message.assistant", text, status: "completed" });
  }

  /** A call and its result. */
  tool(name: string, input: unknown, result: Partial<Body<"tool.returned">> = {}, intent?: ToolIntent): this {
    const call_id = `call_${this.position + 1}`;
    this.add({ type: "tool.called", call_id, name, input, ...(intent && { intent }) });
    return this.add({ type: "tool.returned", call_id, output: "", exit_code: null, ...result });
  }

  shell(command: string, output = "", exitCode = 0): this {
    return this.tool("Bash", { command }, { output, exit_code: exitCode }, { kind: "shell", command });
  }

  read(path: string, output = ""): this {
    return this.tool("Read", { file_path: path }, { output }, { kind: "read", paths: [path] });
  }

  edit(path: string, newText = ""): this {
    return this.tool("Edit", { file_path: path, new_string: newText }, {}, { kind: "edit", paths: [path] });
  }

  plan(...items: PlanItem[]): this {
    return this.add({ type: "plan.updated", mode: "replace", items });
  }

  note(body: Partial<Body<"checkpoint.noted">>): this {
    return this.add({ type: "checkpoint.noted", decisions: [], next_actions: [], ...body });
  }
}
