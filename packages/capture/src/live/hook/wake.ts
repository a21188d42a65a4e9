import { laneOf, type StoreChoice } from "./layout.ts";
import { noteFiles } from "./notes.ts";

/** Starts catching up on notes that an outage left behind. Otherwise they wait for the next hook. */
export async function wakeCatchUp(choice: StoreChoice): Promise<void> {
  const lane = laneOf(choice);
  if (noteFiles(lane.folder).length > 0) (await import("./start-catch-up.ts")).startCatchUp(lane);
}
