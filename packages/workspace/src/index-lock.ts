// Git's lock on the index, as an apply holds it. The lock says what the apply is doing, in case that is killed.
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { isRunning } from "@agent-continuity/home/process-state";
import { CannotApply } from "./refusals.ts";
import type { WorkTree } from "@agent-continuity/home/work-tree";

/** A work tree's HEAD and its files. */
export interface Stand {
  head: string | null;
  branch: string | null;
  tree: string;
}

export interface Move {
  from: Stand;
  to: Stand;
}

const MARK = "agent-continuity apply\n";

export class IndexLock {
  /** The index that is to take the place of the user's. Once it is gone, it has done so. */
  readonly nextIndex: string;
  readonly #index: string;
  readonly #lock: string;

  constructor({ gitDir }: WorkTree) {
    this.#index = path.join(gitDir, "index");
    this.#lock = `${this.#index}.lock`;
    this.nextIndex = `${this.#index}.agent-continuity`;
  }

  take(move: Move): void {
    try {
      writeFileSync(this.#lock, MARK + JSON.stringify({ pid: process.pid, ...move }), { flag: "wx" });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      throw new CannotApply(`another git process holds ${this.#lock}`, "Let it finish");
    }
    writeFileSync(this.nextIndex, "");
  }

  replaceIndex(): void {
    renameSync(this.nextIndex, this.#index);
  }

  release(): void {
    rmSync(this.#lock, { force: true });
    rmSync(this.nextIndex, { force: true });
  }

  /** What an apply was doing when it died. Null if the lock is free, is git's own, or is held by one that lives. */
  abandonedMove(): Move | null {
    try {
      const note = readFileSync(this.#lock, "utf8");
      if (!note.startsWith(MARK)) return null;
      const { pid, ...move } = JSON.parse(note.slice(MARK.length)) as Move & { pid: number };
      return isRunning(pid) ? null : move;
    } catch {
      return null;
    }
  }

  isIndexReplaced(): boolean {
    return !existsSync(this.nextIndex);
  }
}

export function assertNotHalfApplied(tree: WorkTree): void {
  if (new IndexLock(tree).abandonedMove() === null) return;
  throw new ContinuityError("conflict", `An apply was cut short in ${tree.root}, so its files are partly updated.`, {
    hint: "Run that `work apply` or `continue --apply` again, without --dry-run.",
  });
}
