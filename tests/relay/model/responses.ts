import { epochSecondsIn, newId, type Protocol } from "./protocol.ts";

/** OpenAI's Responses API, which Codex speaks. */
export const responses: Protocol = {
  path: /\/responses$/,
  // It asks for a title as JSON, with its tools on offer all the same.
  offersTools: ({ text, tools, input }) =>
    !text?.format && (tools?.length > 0 || input.some((item: any) => item.tools?.length > 0)),
  stream({ say, shell, timeoutMs }) {
    const id = newId("resp_");
    const message = {
      type: "message",
      id: newId("msg_"),
      role: "assistant",
      phase: shell ? "commentary" : "final_answer",
      content: [{ type: "output_text", text: say }],
    };
    const usage = { input_tokens: 1000, output_tokens: 50, total_tokens: 1050 };
    return [
      { type: "response.created", response: { id } },
      ...(shell ? [message, shellCall(shell, timeoutMs)] : [message]).flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item },
        { type: "response.output_item.done", output_index, item },
      ]),
      { type: "response.completed", response: { id, status: "completed", usage } },
    ];
  },
  usageLimit: (seconds) => ({
    headers: { "x-codex-primary-used-percent": 100, "x-codex-primary-reset-at": epochSecondsIn(seconds) },
    body: { error: { type: "usage_limit_reached", plan_type: "plus", resets_at: epochSecondsIn(seconds) } },
  }),
};

/** Codex's default model calls its tools from JavaScript. */
function shellCall(cmd: string, yield_time_ms?: number) {
  const input = `text(await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms })}));`;
  return { type: "custom_tool_call", id: newId("ctc_"), call_id: newId("call_"), name: "exec", input };
}
