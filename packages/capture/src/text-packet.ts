import type { Client } from "@agent-continuity/client/client";
import type { TextPacket } from "@agent-continuity/core/wire/budget";
import type { Input } from "@agent-continuity/core/wire/contract";

/** The resume packet, in the form that an agent reads as a prompt. */
export async function textPacket(client: Client, request: Omit<Input<"resume">, "format">): Promise<string> {
  const packet = await client.resume({ ...request, format: "text" });
  return (packet as TextPacket).text;
}
