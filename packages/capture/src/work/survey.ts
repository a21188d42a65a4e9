// Looks at a work tree for a task: what it has, and how that stands to the task's latest work. Nothing is stored.
import type { Client } from "@agent-continuity/client/client";
import { type ContinuityError, isContinuityError } from "@agent-continuity/core/errors";
import { type Capture, type CaptureOptions, captureWork } from "@agent-continuity/workspace/capture-work";
import type { WorkingTime } from "@agent-continuity/workspace/choose-files";
import type { Repository } from "@agent-continuity/workspace/repository";
import { workTreeId } from "./applications.ts";
import { erasedTextFinder } from "./erased-text.ts";
import { heldIn, type Holding, type WorkHistory } from "./history.ts";
import { installedFileTest } from "./installed-files.ts";
import { holdsLatest, type Standing, standingOf } from "./standing.ts";

export interface Place {
  repository: Repository;
  /** The task's folder within the work tree. */
  folder: string;
  /** The task's git branch, if that is not the one checked out. */
  branch?: { name: string; tip: string } | undefined;
}

export interface Choices extends Pick<CaptureOptions, "allUntracked" | "include" | "exclude"> {
  turns: WorkingTime[];
  /** Send no file to a server, not even to have it checked for erased text. */
  dryRun?: boolean | undefined;
}

interface Surveyed extends Place {
  held: Holding | undefined;
  standing: Standing;
}

export type Survey = Surveyed & ({ capture: Capture; failure?: never } | { capture?: never; failure: ContinuityError });

export async function survey(client: Client, history: WorkHistory, place: Place, choices: Choices): Promise<Survey> {
  const { repository, branch } = place;
  const gitBranch = branch?.name ?? repository.branch;
  const held = heldIn(history, repository, gitBranch);
  try {
    const capture = await captureWork(repository, {
      ...choices,
      branch,
      previous: held?.work,
      exclude: exclusions(history, repository, choices),
      stored: history.stored,
      redactor: client.redactor(),
      isInstalled: await installedFileTest(history.home, repository.root),
      findErased: erasedTextFinder(client, history, choices.dryRun === true),
    });
    const sight = { repository, isCheckedOut: !branch, now: capture.state, turns: choices.turns };
    return { ...place, held, capture, standing: await standingOf(history, sight, held) };
  } catch (error) {
    if (!isContinuityError(error, "conflict", "limit_exceeded")) throw error;
    // A rebase detaches HEAD, so the git branch says nothing here.
    const isCurrent = history.latest === null || holdsLatest(history.latest, held);
    return { ...place, held, failure: error, standing: isCurrent ? "current" : "diverged" };
  }
}

/** What this user once excluded stays out at later turns, until they include it. */
function exclusions(
  { home, user, records }: WorkHistory,
  repository: Repository,
  { include = [], exclude = [] }: Choices,
): string[] {
  const id = workTreeId(home, repository);
  const own = records.find((work) => !work.unrecorded && (work.author === user || work.work_tree_id === id));
  const earlier = own?.excluded_paths ?? [];
  return [...new Set([...earlier.filter((name) => !include.includes(name)), ...exclude])];
}
