import { spansHold } from "../expand/spans.ts";
import { history, testId } from "../testing/history.ts";
import { chatter, jsonOf, packetOf, textOf, texts, viewOf } from "./testing/packets.ts";

const task = () => history().run("claude").user("Add a CSV importer to the shop");

describe("requests", () => {
  test.each([
    ["Shall I drop the legacy table?", "yes, go on"],
    ["要删除旧的订单表吗？", "好的，继续"],
    ["I found two faults: the tax and the rounding.", "Please fix both of those for me now"],
  ])("a short request comes with what it answers: %s", (question, answer) => {
    const { checkpoint } = jsonOf(task().assistant(question).user(answer).assistant("On it."), {
      kind: "probe",
      tokens: 600,
    });
    expect(checkpoint).toMatchObject({
      latest_request: { text: answer },
      in_reply_to: { position: 4, text: question },
    });
  });

  test("a bare go-ahead does not hide the request that it continues", () => {
    const said = chatter(task(), 30).user("Also support semicolons as separators in the files");
    for (let turn = 0; turn < 30; turn += 1) said.assistant("Working.").user("continue");
    expect(textOf(said, { kind: "probe", tokens: 600 })).toContain("Also support semicolons");
  });

  test("a long request keeps its start, its end and its orders, each whole", () => {
    const filler = Array.from({ length: 60 }, (_, index) => `Column ${index} holds a price.`).join(" ");
    const request = `Import the orders. ${filler} Never log a card number. ${filler} When you finish, tell Bo.`;
    const text = textOf(history().run().user(request), { tokens: 600 });
    expect(text).toMatch(/Import the orders\.[^]*… Never log a card number\.[^]*When you finish, tell Bo\./);
  });

  test("a reply gives up its code before its findings", () => {
    const code = `\`\`\`ts\n${"const total = price * quantity;\n".repeat(200)}\`\`\``;
    const text = textOf(task().assistant(`I looked.\n${code}\nThe **tax** is added twice.\n${code}\nThat is all.`));
    expect(text).toContain("I looked. (code…)\n> The tax is added twice.");
  });
});

describe("next actions", () => {
  test("an explicit checkpoint comes first, word for word", () => {
    const said = task()
      .plan({ text: "Write the parser" })
      .note({ summary: "Half done", decisions: ["Stream it"], next_actions: ["Ask Bo"] });
    expect(jsonOf(said, { kind: "probe", tokens: 600 })).toMatchObject({
      checkpoint: { summary: { text: "Half done" }, decisions: [{ text: "Stream it", by: "note" }] },
      next_actions: ["Ask Bo", "Start the plan item (#4): Write the parser"],
    });
  });

  test("a later request outranks it, and a bare go-ahead does not", () => {
    const said = task()
      .note({ next_actions: ["Ask Bo"] })
      .user("go on");
    expect(viewOf(said).next_actions).toEqual(["Ask Bo"]);
    expect(viewOf(said.user("Rename the module first")).next_actions).toEqual([
      "Act on the latest request (#6). No work on it is recorded yet.",
      "If it still applies (noted at #4, before the latest request): Ask Bo",
    ]);
  });

  test("a question that ends the record is for the user to answer", () => {
    expect(viewOf(task().assistant("It parses. Which separator do you use?")).next_actions).toEqual([
      "Get the user's answer to the agent's question (#4): \"Which separator do you use?\"",
    ]);
  });

  test("any other ending is quoted, in whatever language", () => {
    expect(viewOf(task().assistant("解析できました。次はテストです。").finish()).next_actions).toEqual([
      expect.stringMatching(/^The agent ended its turn at #4\..*"次はテストです。"$/),
    ]);
  });

  test("a go-ahead is acted on with the proposal that it approves, also after an interruption", () => {
    const said = task().assistant("I would stream the file.").user("sí, dale");
    expect(viewOf(said).next_actions).toEqual([
      "Act on the user's answer (#5) to the reply at #4. No work on it is recorded yet.",
    ]);
    said.assistant("Starting.").finish({ status: "partial", stop_reason: "usage_limit" }).user("continue");
    expect(viewOf(said).in_reply_to?.text).toBe("I would stream the file.");
  });

  test("a call that never returned is pointed out", () => {
    const said = task().add({ type: "tool.called", name: "Bash", input: { command: "npm run migrate" } });
    expect(viewOf(said).next_actions).toContain("The call at #4 has no recorded result. Check whether it took effect.");
  });

  test("a completed session asks for no more work", () => {
    const { next_actions } = jsonOf(task().plan({ text: "Write the parser" }), { status: "completed" });
    expect(next_actions).toEqual(["The session is marked completed. Ask the user before doing more."]);
  });
});

describe("the situation", () => {
  test("says who stopped, when and why, even once the reader's own run has begun", () => {
    const said = task().finish({ status: "partial", stop_reason: "usage_limit" }).run("codex");
    expect(textOf(said, { now: "2026-03-23T12:00:00Z" })).toContain(
      "Last run: claude (ada), 21 days ago (2026-03-02); stopped by a usage limit.",
    );
  });

  test("names the handoff, artifacts, work to apply, late records and the lease, and never a snapshot", () => {
    const content = { sha256: "0".repeat(64), size: 1 };
    const said = task()
      .add({
        type: "artifact.added",
        artifact_id: testId("art", 1),
        kind: "report",
        path: "out/speed.txt",
        meta: {},
        copied: true,
        ...content,
      })
      .add({
        type: "snapshot.saved",
        snapshot_id: testId("snap", 1),
        profile: "private-mind",
        profile_version: "1",
        terminal: false,
        ...content,
      })
      .add({ type: "handoff.offered", to: "bo", note: "Mind the BOM" })
      .add({
        type: "workspace.captured",
        ...content,
        base_commit: null,
        head_commit: "a".repeat(40),
        tree: "b".repeat(40),
        git_branch: "csv",
        unpushed_commits: 1,
        changed_files: ["a.ts", "b.ts", "c.ts"],
        uncommitted_files: ["a.ts", "b.ts"],
        withheld_files: [".env"],
      });
    const lease = { user: "bo", agent: "codex", expires_at: "2026-03-05T12:30:00.000Z" };
    const text = textOf(said, {
      lease,
      lateBranches: ["late-1"],
      headCommit: "c".repeat(40),
      title: "Importer",
      status: "archived",
    });
    const facts = [
      "# Importer",
      "is archived",
      "from ada to bo: Mind the BOM",
      "report: out/speed.txt",
      "2 uncommitted files, 1 unpushed commit",
    ];
    for (const fact of [...facts, "HEAD (cccccccc) differs", ".env", "side branch late-1", "Leased to codex (bo)"])
      expect(text).toContain(fact);
    expect(text).not.toMatch(/snap|private-mind/);
    expect(text).toContain(`\`agent-continuity work apply ${testId("sess", 1)}\``);
    expect(textOf(said, { hasBranches: true })).toContain(`${testId("sess", 1)} --branch ${testId("br", 1)}`);
    expect(textOf(said, { workInTree: true, headCommit: "c".repeat(40) })).not.toMatch(/apply|differs/);
    expect(textOf(said, { headCommit: "a".repeat(40) })).not.toContain("differs");
  });

  test("an agent that comes back gets the goal, the next step and only what is new", () => {
    const said = task().edit("old.ts").assistant("Old news.");
    const since = said.position;
    const text = textOf(said.run("codex").edit("new.ts").assistant("Fresh news."), { since });
    expect(text).toMatch(/Add a CSV importer[^]*## Next[^]*new\.ts[^]*Fresh news/);
    expect(text).not.toMatch(/old\.ts|Old news/);
  });
});

test("an agent's own compaction summary is used, without its scratch work", () => {
  const summary = "Analysis:\nLet me think.\n\nSummary:\nThe parser is in csv.ts.";
  const said = chatter(task().add({ type: "context.compacted", summary }), 100);
  expect(textOf(said)).toContain("#4 The parser is in csv.ts.");
});

test("weeks of runs show their arc, from the first to the latest", () => {
  const said = task();
  for (let leg = 0; leg < 200; leg += 1) said.assistant(`Milestone ${leg} reached.`).finish().run(`agent${leg}`);
  const milestones = texts(jsonOf(said.assistant("Now.")).checkpoint.earlier_runs).map((text) =>
    Number(/\d+/.exec(text)),
  );
  expect([milestones[0], milestones.at(-1)]).toEqual([0, 199]);
  expect(milestones.some((leg) => leg > 50 && leg < 150)).toBe(true);
});

test("a text packet says nothing twice", () => {
  const said = task()
    .assistant("Sure.")
    .user("Never use lodash in this shop.")
    .assistant("I decided to stream the file.")
    .user("Make the separator a setting as well");
  const text = textOf(said.plan({ text: "Write the parser", status: "in_progress" }), { title: "Add a CSV importer…" });
  for (const words of ["CSV importer", "lodash", "stream the file", "separator", "Write the parser"]) {
    expect([words, text.split(words).length - 1]).toEqual([words, 1]);
  }
});

test("a run with anything after its last end is running", () => {
  const said = task().finish({ status: "partial", stop_reason: "usage_limit" });
  expect(viewOf(said).last_run).toMatchObject({ status: "partial" });
  expect(textOf(said.shell("ls"))).toContain("no end recorded");
});

test("a list that the budget cut short says so", () => {
  const said = task();
  for (let index = 0; index < 50; index += 1) said.edit(`packages/importer/src/columns/column${index}.ts`);
  const { checkpoint } = jsonOf(said, { tokens: 600 });
  expect(checkpoint.omitted?.files_changed).toBe(50 - checkpoint.files_changed!.length);
});

test("the cursor holds what was shown whole, and how far a cut message got", () => {
  const { shown, excerpts } = packetOf(
    task().shell("ls", "a.ts").assistant("A long reply. ".repeat(2000)),
    "json",
  ).shown;
  expect([3, 4, 5, 6].map((position) => spansHold(shown, position))).toEqual([true, true, true, false]);
  expect(excerpts[6]?.[0]?.[1]).toBeGreaterThan(100);
});

test.each([
  ["en", "The importer drops the last row of each file that has no line break at its end. "],
  ["zh", "导入程序会丢掉每个末尾没有换行符的文件的最后一行。"],
  ["ja", "末尾に改行がないファイルでは、取り込み処理が最後の行を落とします。"],
])("long replies fade with age, and do not keep older turns out (%s)", (_, sentence) => {
  const said = task();
  for (let turn = 0; turn < 20; turn += 1) said.user(`${turn}?`).assistant(sentence.repeat(30));
  const replies = (jsonOf(said).recent ?? []).filter(({ role }) => role === "assistant");
  expect(replies.length).toBeGreaterThan(8);
  expect(replies.at(-1)!.text.length).toBeGreaterThan(3 * replies[0]!.text.length);
});

describe("calls without a result", () => {
  test("a question that was put through a tool is for the user to answer", () => {
    const questions = [{ id: "q", question: "Which separator?", options: [{ label: "Comma" }, { label: "Tab" }] }];
    const said = task().plan({ text: "Parse" }).add({ type: "tool.called", name: "ask", input: { questions } });
    expect(viewOf(said).next_actions).toEqual([
      "The agent was waiting for an answer (#5), so ask the user: Which separator? (Comma / Tab)",
    ]);
  });

  test("each of several is pointed out", () => {
    const said = task();
    for (const path of ["a.ts", "b.ts"]) said.add({ type: "tool.called", name: "Edit", input: { path } });
    expect(viewOf(said).next_actions.at(-1)).toMatch(/^The calls at #4, #5 have no recorded result/);
  });

  test("a search that the agent went on from is not marked", () => {
    const said = task().add({ type: "tool.called", name: "web_search", input: { query: "csv quoting" } });
    expect(textOf(said)).toContain("#4 search csv quoting → no result recorded\n");
    expect(textOf(said.assistant("Quotes are doubled."))).toContain("#4 search csv quoting\n");
  });
});

test("a subagent's report that the agent has not yet spoken of outranks older talk", () => {
  const output = Array.from({ length: 9 }, (_, index) => `- Fault ${index}: a row is lost when it is quoted.`).join(
    "\n",
  );
  const said = chatter(task(), 90).tool("Task", {}, { output }, { kind: "delegate", task: "Review" });
  expect(textOf(said.edit("a.ts").edit("b.ts"))).toContain("| - Fault 8");
});

test("a refusal comes with what the user said on refusing", () => {
  const said = task().tool("Bash", { command: "git gc" }, { no_outcome: "refused" });
  said.user("Would that touch the other clone?", { occasion: "refusal" }).assistant("No.");
  chatter(said.user("Now give the login page a dark theme like the one that the shop has").edit("a.css"), 2);
  for (let turn = 0; turn < 40; turn += 1) said.assistant("It is darker now. ".repeat(20)).user("continue");
  expect(textOf(said, { tokens: 600 })).toMatch(/## Refused by[^]*#6 Would that touch the other clone\?/);
});

test("git status tells the branch, unless it was run elsewhere", () => {
  const said = task().shell("git status", "On branch csv").shell("git -C ../docs status", "On branch site");
  expect(viewOf(said).last_run?.git_branch).toBe("csv");
});

test("the hint for a correction names the session", () => {
  expect(textOf(task().plan({ text: "Parse" }, { text: "Test" }))).toContain(
    "agent-continuity checkpoint sess_00000000 --drop ID",
  );
});
