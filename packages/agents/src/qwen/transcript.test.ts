import { readFileSync } from "node:fs";
import { readLivePath } from "../transcript/live-path.ts";
import {
  factsIn,
  fixture,
  ofType,
  outcomesOf,
  readOn,
  sampleFile,
  useScratchFile,
  wordsOf,
} from "../transcript/testing/files.ts";
import { transcripts } from "./transcripts.ts";

const write = useScratchFile();
const TERMINAL = sampleFile("chats/8510b750");

test("a run tells its edits, its plan and the tool behind a tool_call", async () => {
  const facts = await factsIn(sampleFile("bb463bce"));
  const [edit] = facts.flatMap(({ intent }) => intent?.edits ?? []);

  expect(edit).toEqual({ path: "/home/dev/shop/cart.js", before: "s + i.price, 0", after: "s + i.price * i.qty, 0" });
  expect(facts.flatMap(({ edits = [] }) => edits)).toMatchObject([{ after: expect.stringContaining("Totals count") }]);
  expect(facts.find(({ exit_code }) => exit_code === 1).output).toBe("FAIL: expected 500, got 250");
  expect(ofType(facts, "plan.updated").at(-1).items).toMatchObject([{ status: "completed" }, { status: "completed" }]);
  expect(ofType(facts, "tool.called")).toContainEqual(
    expect.objectContaining({ name: "mcp__memo__recall", input: { query: "cart" } }),
  );
});

test("a terminal session keeps all that the person said, and how each call and turn ended", async () => {
  const { entries, conversation } = await readLivePath({ file: TERMINAL });
  const facts: any[] = entries.map(({ fact }) => fact);

  expect(wordsOf(facts).filter((words) => !words.startsWith("prompt"))).toEqual([
    "answer: Down",
    "approved: 1. Add a coupon table.\n2. Apply it in total().",
    "mid_turn: Never use floats.",
  ]);
  expect(outcomesOf(facts).join(" ")).toBe(
    "passed refused passed refused passed passed timed_out background failed passed cancelled passed passed",
  );
  expect(facts.flatMap(({ stop_reason }) => stop_reason ?? []).join(" ")).toBe(
    "interrupted interrupted interrupted interrupted error usage_limit",
  );
  expect(ofType(facts, "context.compacted")).toMatchObject([
    { summary: "The cart total now counts quantity. Prices stay whole cents." },
  ]);
  expect(conversation).toMatchObject({ title: "Cart work", titleByUser: true, gitBranch: "main" });
});

test("a goal is the person's, and a command that a headless run may not use is refused", async () => {
  expect(wordsOf(await factsIn(sampleFile("bb172e7b"))).at(-1)).toBe("goal: Keep the cart tests green");
  expect(outcomesOf(await factsIn(sampleFile("9f59951c")))).toEqual(["refused"]);
});

test("a subagent is found from its parent, and between them each request is counted once", async () => {
  const found = await transcripts.find({ env: { QWEN_HOME: fixture("qwen") }, folders: ["/home/dev/shop"] });
  const parent = found.find(({ file }) => file === TERMINAL)!;
  const [child] = await transcripts.subagents(parent, parent.conversationId);
  const { conversation, entries } = await readLivePath(child!);
  const usages = ofType([...(await factsIn(TERMINAL)), ...entries.map(({ fact }) => fact)], "usage.reported");

  expect(found).toHaveLength(5);
  expect(await transcripts.parent(child!, conversation.parentId!)).toEqual({ file: TERMINAL });
  expect(entries[0]).toMatchObject({ delegated: true });
  expect(usages).toHaveLength(readFileSync(TERMINAL, "utf8").split("qwen-code.api_response").length - 1);
});

describe("a failed request", () => {
  const row = (uuid, type, rest, secondsAgo = 0) => ({
    uuid,
    sessionId: "s",
    type,
    timestamp: new Date(Date.now() - secondsAgo * 1000),
    ...rest,
  });
  const parts = (...given) => ({ message: { parts: given } });
  const prompt = row("p", "user", parts({ text: "Go" }), 999);
  const error = (error_message, secondsAgo, prompt_id = "s########0") => {
    const uiEvent = {
      "event.name": "qwen-code.api_error",
      error_message,
      status_code: parseInt(error_message),
      prompt_id,
    };
    return row(`e${secondsAgo}`, "system", { subtype: "ui_telemetry", systemPayload: { uiEvent } }, secondsAgo);
  };
  const delegation = row("a", "assistant", parts({ functionCall: { id: "c", name: "agent", args: {} } }));

  test.each([
    ["is a limit at once if it names one", [error("429 Usage limit reached.", 0)], "usage_limit"],
    ["or a reset that is far off", [error("429 Try again in 3 hours.", 0)], "usage_limit"],
    ["may be retried if it is a throttle", [error("429 Too many requests", 60)], undefined],
    ["also one that is called a quota", [error("429 You exceeded your current quota.", 60)], undefined],
    ["or that resets soon", [error("429 Quota exceeded. Please retry in 30s.", 0)], undefined],
    ["is a limit after two minutes of silence", [error("429 Too many requests", 130)], "usage_limit"],
    ["or of tries", [error("429 Slow down", 130), error("429 Slow down", 1)], "usage_limit"],
    ["is nothing once a try worked", [error("429 Slow down", 130), delegation], undefined],
    ["is waited out if the server is at fault", [error("503 Busy", 5)], undefined],
    ["but not for ever", [error("503 Busy", 60)], "error"],
    ["stops nothing if it only kept memories", [error("429 Usage limit", 0, "s#managed-memory-1#0")], undefined],
    [
      "stops a turn that waits for its subagent",
      [delegation, error("429 Usage limit", 0, "s#helper-c#0")],
      "usage_limit",
    ],
  ])("%s", async (_, rows, reason) => {
    expect(ofType(await factsIn(write([prompt, ...rows])), "run.finished")[0]?.stop_reason).toBe(reason);
  });

  test("asks to be read again while it is in doubt, and ends the run once", async () => {
    const [first, second] = [error("429 Usage limit", 9), error("429 Usage limit", 3)];
    const early = await readOn(write([prompt, first]));

    expect((await readOn(write([prompt, first, second]), early.place)).steps).toEqual([]);
    expect((await readOn(write([prompt, first, second]))).steps.at(-1).key).toBe(early.steps.at(-1).key);
    expect(early.place?.awaitsSilence).toBe(false);
    expect((await readOn(write([prompt, error("429 Slow down", 1)]))).place?.awaitsSilence).toBe(true);
  });
});
