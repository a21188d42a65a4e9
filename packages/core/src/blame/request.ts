import { abridgeRequest } from "../checkpoint/abridge.ts";
import type { LogEvent } from "../events/event.ts";
import type { Source } from "../wire/edits.ts";

const REQUEST_CHARS = 400;
const ASSENT =
  /^(?:(?:y|yes|yeah|yep|ok|okay|sure|please|thanks|good|great|sounds|looks|lgtm|go|ahead|on|do|it|that|carry|continue|proceed|好的?|是的?|继续|はい|sí)[\s\p{P}]+){1,6}$/iu;

/** Of the user's last messages, the latest first, the one that asked for the work. "Go ahead" explains nothing. */
export function requestBehind(messages: LogEvent<"message.user">[]): Pick<Source, "request" | "request_position"> {
  const request =
    messages.find(({ text, occasion }) => occasion !== "answer" && !ASSENT.test(`${text.trim()} `)) ?? messages[0];
  return {
    request: request ? abridgeRequest(request.text, REQUEST_CHARS) : null,
    request_position: request?.position ?? null,
  };
}
