import { type Answer, newId, type Protocol } from "./protocol.ts";

export const gemini: Protocol = {
  path: /generateContent$/i,
  offersTools: (request) => request.tools?.some((tool: any) => tool.functionDeclarations?.length > 0) ?? false,
  stream: (answer) => [response(answer)],
  whole: (answer, _request, path) => (path.includes(":stream") ? null : response(answer)),
  usageLimit() {
    const violations = [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }];
    const details = [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations }];
    const error = { code: 429, status: "RESOURCE_EXHAUSTED", message: "Usage limit reached.", details };
    return { headers: {}, body: { error } };
  },
};

function response({ say, shell }: Answer) {
  const call = { functionCall: { name: "run_shell_command", args: { command: shell } }, thoughtSignature: "cmVsYXk=" };
  const parts = shell ? [{ text: say }, call] : [{ text: say }];
  return {
    responseId: newId("r"),
    candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 1000, candidatesTokenCount: 50, totalTokenCount: 1050 },
  };
}
