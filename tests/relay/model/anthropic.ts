import { type Answer, epochSecondsIn, newId, type Protocol } from "./protocol.ts";

export const anthropic: Protocol = {
  path: /\/messages$/,
  offersTools: (request) => request.tools?.length > 0,
  stream(answer, request) {
    const blocks = [blockEvents(0, { type: "text", text: "" }, { type: "text_delta", text: answer.say })];
    if (answer.shell) {
      const call = { type: "tool_use", id: newId("toolu_"), name: "Bash", input: {} };
      const partial_json = JSON.stringify({ command: answer.shell, timeout: answer.timeoutMs });
      blocks.push(blockEvents(1, call, { type: "input_json_delta", partial_json }));
    }
    return [
      { type: "message_start", message: emptyMessage(request.model) },
      ...blocks.flat(),
      { type: "message_delta", delta: { stop_reason: stopReason(answer) }, usage: { output_tokens: 50 } },
      { type: "message_stop" },
    ];
  },
  whole(answer, request) {
    if (request.stream) return null;
    return { ...emptyMessage(request.model), content: [{ type: "text", text: answer.say }], stop_reason: "end_turn" };
  },
  usageLimit: (seconds) => ({
    headers: {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
      "anthropic-ratelimit-unified-reset": epochSecondsIn(seconds),
      "retry-after": seconds,
    },
    body: { type: "error", error: { type: "rate_limit_error", message: "Usage limit reached." } },
  }),
};

function emptyMessage(model: string) {
  const usage = { input_tokens: 1000, output_tokens: 1 };
  return { id: newId("msg_"), type: "message", role: "assistant", model, content: [], stop_reason: null, usage };
}

function blockEvents(index: number, content_block: object, delta: object) {
  return [
    { type: "content_block_start", index, content_block },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

function stopReason({ shell }: Answer) {
  return shell ? "tool_use" : "end_turn";
}
