import { epochSecondsIn, newId, type Protocol } from "./protocol.ts";

const SHELL_TOOL = /^(?:bash|run_shell_command)$/;

/** OpenAI's chat completions, which OpenCode, Copilot CLI, pi and Qwen Code are set up to speak. */
export const chat: Protocol = {
  path: /\/chat\/completions$/,
  offersTools: (request) => request.tools?.length > 0,
  stream({ say, shell, timeoutMs }, { model, tools }) {
    const header = { id: newId("chatcmpl-"), object: "chat.completion.chunk", created: epochSecondsIn(0), model };
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...header,
      choices: [{ index: 0, delta, finish_reason }],
    });
    const call = shell && shellCall(tools, shell, timeoutMs);
    const calls = call ? [{ index: 0, id: newId("call_"), type: "function", function: call }] : undefined;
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

/** Each agent has its own name for the tool, and takes only the arguments that it offers. */
function shellCall(tools: any[], command: string, timeout?: number) {
  const { name, parameters } = tools.map((tool) => tool.function).find((tool) => SHELL_TOOL.test(tool?.name));
  const given = Object.entries({ command, timeout, description: "Run it", is_background: false });
  return { name, arguments: JSON.stringify(Object.fromEntries(given.filter(([key]) => key in parameters.properties))) };
}
