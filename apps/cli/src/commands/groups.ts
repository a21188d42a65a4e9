import type { CommandList } from "../command.ts";
import { adminCommands } from "./admin/commands.ts";
import { artifactCommands } from "./artifacts/commands.ts";
import { branchCommands } from "./branches/commands.ts";
import { handoffCommands } from "./handoff/commands.ts";
import { installCommands } from "./install/commands.ts";
import { maintenanceCommands } from "./maintenance/commands.ts";
import { packetCommands } from "./packets/commands.ts";
import { runCommands } from "./runs/commands.ts";
import { serverCommands } from "./server/commands.ts";
import { sessionCommands } from "./sessions/commands.ts";
import { setupCommands } from "./setup/commands.ts";
import { snapshotCommands } from "./snapshots/commands.ts";
import { teamCommands } from "./team/commands.ts";
import { transcriptCommands } from "./transcripts/commands.ts";
import { uiCommands } from "./ui/commands.ts";
import { workCommands } from "./work/commands.ts";

export const PROGRAM = "agent-continuity";

/** The commands by job, in the order that the help and the reference show them. */
export const GROUPS: Record<string, CommandList> = {
  "Carry a task on": { ...handoffCommands, ...workCommands, ...packetCommands },
  "Set up": { ...installCommands, ...setupCommands },
  Sessions: { ...sessionCommands, ...transcriptCommands, ...uiCommands },
  "Record from a script": runCommands,
  "Branches and leases": branchCommands,
  "Artifacts and snapshots": { ...artifactCommands, ...snapshotCommands },
  "Look after a store": maintenanceCommands,
  "Work as a team": { ...teamCommands, ...serverCommands, ...adminCommands },
};

export const COMMANDS: Map<string, CommandList[string]> = new Map(Object.values(GROUPS).flatMap(Object.entries));
