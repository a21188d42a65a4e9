import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { draftPathFor } from "@agent-continuity/home/durable-write";
import { privateFolder } from "@agent-continuity/home/paths";
import type { Finding } from "./finding.ts";

/** A hook that meets a full disk cannot even note its failure, so the folder is tried here. */
export function checkHome(home: string): Finding<null> {
  try {
    const probe = draftPathFor(path.join(privateFolder(home), "probe"));
    try {
      writeFileSync(probe, "probe");
    } finally {
      rmSync(probe, { force: true });
    }
    return { status: null, problems: [] };
  } catch (error) {
    const { message } = error as Error;
    const fix = "Free some space, or check its permissions. Inside an agent's sandbox, use the MCP tools.";
    return { status: null, problems: [{ message: `The home folder cannot be written: ${message}`, fix }] };
  }
}
