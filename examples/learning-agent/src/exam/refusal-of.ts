import { SnapshotError } from "@agent-continuity/client/sdk";

/** The reason for which an attempt is refused, or null if it succeeds. */
export async function refusalOf(attempt: () => unknown): Promise<string | null> {
  try {
    await attempt();
    return null;
  } catch (error) {
    if (error instanceof SnapshotError) return error.reason;
    throw error;
  }
}
