export const event = (type: string, fields = {}) => ({ type: "event_msg", payload: { type, ...fields } });
export const item = (type: string, fields = {}) => ({ type: "response_item", payload: { type, ...fields } });
export const call = (call_id: string, name: string, input: object) =>
  item("function_call", { call_id, name, arguments: JSON.stringify(input) });
export const output = (call_id: string, text: string) => item("function_call_output", { call_id, output: text });
export const turn = (message: string) => [
  event("task_started", { turn_id: `turn-${message}` }),
  event("user_message", { message }),
];
