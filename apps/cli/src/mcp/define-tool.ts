import type { CallToolResult, McpServer } from "@modelcontextprotocol/server";
import type * as z from "zod";
import { type Context, createContext } from "../context.ts";
import { explain } from "../frame/failure.ts";

interface Tool<Input extends z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  writes?: true;
  /** Gives the text that the model reads. */
  run(input: z.infer<Input>, context: Context): Promise<string>;
}

export type RegisterTool = (server: McpServer, context: Context) => void;

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): RegisterTool {
  const inputSchema: z.ZodObject = tool.input;
  const annotations = { readOnlyHint: !tool.writes, destructiveHint: false, openWorldHint: false };
  return (server, context) => {
    // Each call gets a context of its own: the server lives as long as the agent, and the user may log in or out.
    server.registerTool(tool.name, { description: tool.description, inputSchema, annotations }, (input) =>
      answer(() => tool.run(input as z.infer<Input>, createContext(context.globals))),
    );
  };
}

async function answer(run: () => Promise<string>): Promise<CallToolResult> {
  try {
    return { content: [{ type: "text", text: await run() }] };
  } catch (error) {
    return { content: [{ type: "text", text: JSON.stringify(explain(error).toBody()) }], isError: true };
  }
}
