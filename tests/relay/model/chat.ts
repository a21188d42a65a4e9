import { epochSecondsIn, newId, type Protocol } from "./protocol.ts";

/** OpenAI's chat completions, which OpenCode is set up to speak. */
export const chat: Protocol = {
  path: /\/chat\/completions$/,
  offersTools: (request) => request.tools?.length > 0,
  stream({ say, shell, timeoutMs }, { model }) {
    const header = { id: newId("chatcmpl-"), object: "chat.completion.chunk", created: epochSecondsIn(0), model };
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...header,
      choices: [{ index: 0, delta, finish_reason }],
    });
    const call = {
      name: "bash",
      arguments: JSON.stringify({ command: shell, timeout: timeoutMs, description: "Run it" }),
    };
    const calls = shell ? [{ index: 0, id: newId("call_"), type: "function", function: call }] : undefined;
    const usage = { prompt_tokens: 1000, completion_tokens: 50, total_tokens: 1050 };
    return [
      chunk({ role: "assistant", content: say }),
      chunk({ tool_calls: calls }),
      { ...chunk({}, shell ? "tool_calls" : "stop"), usage },
      "[DONE]",
    ];
  },
  usageLimit: (seconds) => ({
    headers: { "retry-after": seconds },
    body: { error: { type: "usage_limit_reached", message: "Usage limit reached." } },
  }),
};
