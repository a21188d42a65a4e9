// An agent at a workbench. It edits in each of the ways that real agents do, and its shell commands really run.
import { execFileSync } from "node:child_process";
import { patchEdits } from "@agent-continuity/core/events/patch";
import type { FileEdit, ToolIntent } from "@agent-continuity/core/events/run-bodies";
import { createRedactor } from "@agent-continuity/core/redaction/redactor";
import { startTask, type User } from "@agent-continuity/store/testing/test-store";
import { captureWork } from "@agent-continuity/workspace/capture-work";
import { createPatch } from "diff";
import {
  type File,
  functionText,
  identifier,
  type Line,
  linesOf,
  statement,
  textOf,
  type Workbench,
  written,
} from "./code.ts";

const redactor = createRedactor({});
const HERE = "<<'EOF'";

export class Agent {
  readonly #bench: Workbench;
  readonly #user: User;
  readonly #task: Awaited<ReturnType<typeof startTask>>;
  /** The lines of the call in hand, which get its position once it is stored. */
  #by!: NonNullable<Line["by"]>;

  private constructor(bench: Workbench, user: User, task: Awaited<ReturnType<typeof startTask>>) {
    [this.#bench, this.#user, this.#task] = [bench, user, task];
  }

  static async start(bench: Workbench, user: User, project: string): Promise<Agent> {
    const place = { cwd: bench.clone.root, work_tree: bench.clone.root };
    const at = bench.now();
    return new Agent(bench, user, await startTask(user, { at, ...place }, { project, at }));
  }

  /** `meanwhile` is a person, who may type while the agent works. */
  async turn(meanwhile: () => void): Promise<void> {
    const { dice, files, clone } = this.#bench;
    await this.#append({ type: "message.user", text: `Please improve ${identifier(dice)}.` });
    for (let calls = dice.between(1, 4); calls > 0; calls--) {
      const [how, act] = dice.pick(this.#acts());
      this.#by = { session_id: this.#task.session_id, position: 0, how };
      await act(dice.pick(files));
      if (dice.chance(10)) meanwhile();
    }
    await this.#append({ type: "message.assistant", text: "Done." });
    const { state, content, objects } = await captureWork(clone.repository, { redactor, allUntracked: true });
    const work = { ...state, content_base64: content?.toString("base64"), ...(content && { objects }) };
    await this.#user.recordWorkspace({ session_id: this.#task.session_id, at: this.#bench.now(), ...work });
  }

  #acts(): [string, (file: File) => Promise<unknown>][] {
    const [bench, { dice }] = [this.#bench, this.#bench];
    const own = (texts: string[]) => written(texts, this.#by);
    const functions = () => [1, 2, 3].map(() => own(functionText(dice)));
    const change = (file: File) =>
      dice.pick([
        () => bench.insertFunction(file, own(functionText(dice))),
        () => bench.insertStatement(file, own([...statement(dice), ...statement(dice)])),
        () => bench.insertStatement(file, own(statement(dice))),
        () => bench.changeCall(file, (text) => own([bench.withOtherNumber(text)])),
        () => bench.changeCall(file, () => own(dice.chance(50) ? [] : statement(dice))),
      ])();
    /** Changes the model of the file, and gives its lines as they were and as they are. */
    const changed = (file: File, times = 1) => {
      const before = linesOf(file);
      for (let time = 0; time < times; time++) change(file);
      return [before, linesOf(file)] as const;
    };
    const replace = async (file: File) => this.#edit(file, [replacement(...changed(file))]);
    const patch = (file: File) => this.#edit(file, hunksBetween(...changed(file, 2)));
    const renamed = (file: File) => {
      const [before, after] = [identifier(dice), `${identifier(dice)}Safely`];
      if (textOf([...file.head, ...file.tail]).includes(before)) return undefined;
      file.blocks = file.blocks.map((block) =>
        block.map((line) => (line.text.includes(before) ? own([line.text.replaceAll(before, after)])[0]! : line)),
      );
      return { before, after };
    };

    return [
      ["replace", replace],
      ["replace", replace],
      ["replace", replace],
      ["patch", patch],
      ["patch", patch],
      ["create", () => this.#write(bench.addFile(functions()))],
      ["overwrite", (file) => this.#write(file, hunksBetween(...changed(file, 2)))],
      [
        "overwrite",
        async (file) => {
          await this.#read(file);
          changed(file, 2);
          await this.#write(file);
        },
      ],
      [
        "replace all",
        async (file) => {
          const edit = renamed(file);
          if (edit) await this.#edit(file, [edit]);
        },
      ],
      [
        "shell",
        async (file) => {
          const edit = renamed(file);
          if (!edit) return;
          const sed = `sed -i 's/${edit.before}/${edit.after}/g'`;
          await this.#shell(file, dice.chance(50) ? `${sed} ${file.path}` : `echo ${file.path} | xargs ${sed}`);
        },
      ],
      [
        "shell",
        async (file) => {
          if (file.tail.length > 0) return;
          file.blocks.push(own(functionText(dice)));
          await this.#shell(file, `cat >> ${file.path} ${HERE}\n${textOf(file.blocks.at(-1)!)}EOF`);
        },
      ],
      [
        "script",
        async (file) => {
          await this.#read(file);
          const { before, after } = replacement(...changed(file));
          const script = `const fs = require("fs");\nfs.writeFileSync("${file.path}", fs.readFileSync("${file.path}", "utf8").replace(\`${before}\`, \`${after}\`));`;
          await this.#shell(file, `node - ${HERE}\n${script}\nEOF`);
        },
      ],
      [
        "generator",
        async () => {
          const file = bench.addFile(functions().slice(0, 1));
          const program = `process.stdout.write(atob("${btoa(textOf(linesOf(file)))}"))`;
          await this.#shell(file, `mkdir -p $(dirname ${file.path}) && node -e '${program}' > ${file.path}`);
        },
      ],
      [
        "none",
        // The edit does not go through, and the person then types the very same.
        async (file) => {
          const before = linesOf(file);
          bench.insertFunction(file, written(functionText(dice), null));
          const failure = dice.pick([{ is_error: true }, { no_outcome: "refused" }, { no_outcome: "cancelled" }]);
          await this.#edit(file, [replacement(before, linesOf(file))], failure);
        },
      ],
    ];
  }

  async #edit(file: File, edits: Omit<FileEdit, "path">[], result = {}): Promise<void> {
    const path = this.#bench.dice.chance(50) ? file.path : this.#bench.clone.path(file.path);
    this.#bench.save(file);
    await this.#call({ kind: "edit", paths: [path], edits: edits.map((edit) => ({ ...edit, path })) }, result);
  }

  #write(file: File, changes?: Omit<FileEdit, "path">[]): Promise<void> {
    const edits = changes?.map((edit) => ({ ...edit, path: file.path }));
    return this.#edit(file, [{ after: textOf(linesOf(file)) }], { edits });
  }

  #read(file: File): Promise<void> {
    const output = linesOf(file).map(({ text }, index) => `${index + 1}\t${text}`);
    return this.#call({ kind: "read", paths: [file.path] }, { output: output.join("\n") });
  }

  async #shell(file: File, command: string): Promise<void> {
    const { clone } = this.#bench;
    execFileSync("bash", ["-c", command], { cwd: clone.root });
    expect(clone.read(file.path)).toBe(textOf(linesOf(file)));
    this.#bench.touch(file);
    await this.#call({ kind: "shell", command }, { exit_code: 0 });
  }

  async #call(intent: ToolIntent, result: object): Promise<void> {
    const call_id = this.#bench.dice.id("call");
    this.#by.position = await this.#append({ type: "tool.called", call_id, name: intent.kind, intent });
    await this.#append({ type: "tool.returned", call_id, output: "", ...result });
  }

  async #append(fact: any): Promise<number> {
    const { events } = await this.#task.append({
      event_id: this.#bench.dice.id("evt"),
      at: this.#bench.now(),
      ...fact,
    });
    return events[0]!.position;
  }
}

/** The shortest edit whose old text is unique, as a model would write it: part of a line, if that will do. */
function replacement(old: Line[], now: Line[]): { before: string; after: string } {
  let [start, end] = [0, 0];
  while (start < old.length && old[start] === now[start]) start++;
  while (start + end < Math.min(old.length, now.length) && old.at(-1 - end) === now.at(-1 - end)) end++;
  const isUnique = (text: string) => text.trim() !== "" && textOf(old).indexOf(text) === textOf(old).lastIndexOf(text);
  for (let wider = 0; ; wider++) {
    const [from, upTo] = [Math.max(start - Math.floor(wider / 2), 0), Math.max(end - Math.ceil(wider / 2), 0)];
    const [before = "", after = ""] = [old, now].map((lines) => textOf(lines.slice(from, lines.length - upTo)));
    const parts = [before, after].map((text) => /^.*(, \d+\));.*\n$/.exec(text)?.[1] ?? "");
    if (isUnique(parts[0]!) && before.replace(parts[0]!, parts[1]!) === after)
      return { before: parts[0]!, after: parts[1]! };
    if (isUnique(before)) return { before, after };
  }
}

function hunksBetween(old: Line[], now: Line[]): FileEdit[] {
  return patchEdits(createPatch("file", textOf(old), textOf(now), "", "", { context: 3 }));
}
