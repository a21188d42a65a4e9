import { newId } from "@agent-continuity/client/new-id";
import { ContinuityError } from "@agent-continuity/core/errors";
import { canonicalJson } from "@agent-continuity/core/json/canonical";
import { type Command, defineCommand } from "../../command.ts";
import { integer, option, parsed, required } from "../../parameters.ts";
import { readText, textParameters } from "../../text-input.ts";
import { append, runParameters } from "./append.ts";

export const command: Command = defineCommand({
  summary: "Record a tool's call and its output",
  details: "The text is the tool's output. The `event_id` is that of the output's event.",
  parameters: {
    ...runParameters,
    name: required(option("N", "The tool's name")),
    arguments: parsed("JSON", "What it was called with", parseArguments),
    exitCode: integer("N", "Its exit code"),
    ...textParameters,
  },
  examples: [
    `npm test | agent-continuity append-tool run_9c1e --name shell --arguments '{"command":"npm test"}' --exit-code 1 --input -`,
  ],
  async run(values, context) {
    const call_id = newId("evt");
    const called = { type: "tool.called", call_id, name: values.name, input: values.arguments } as const;
    const returned = {
      type: "tool.returned",
      call_id,
      output: await readText(values),
      exit_code: values.exitCode,
    } as const;
    return append(values, [called, returned], context);
  },
});

function parseArguments(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // Refuses now what the store would: too deep a nesting, or a number that JSON cannot carry.
    canonicalJson(value);
    return value;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The parser's own message quotes the text, which may hold a secret.
    throw new ContinuityError("invalid_input", "--arguments is not valid JSON.", {
      hint: `Write it like '{"command":"npm test"}'.`,
    });
  }
}
