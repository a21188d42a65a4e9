import { ContinuityError } from "@agent-continuity/core/errors";

const NAMED_FILES = 5;

/** A refusal to apply work to this tree. A new work tree is always a way out. */
export class CannotApply extends ContinuityError {
  readonly remedy: string;

  constructor(reason: string, remedy: string) {
    super("conflict", `The work was not applied: ${reason}.`, {
      hint: `${remedy}, or add --worktree DIR to leave this tree alone.`,
    });
    this.remedy = remedy;
  }
}

export class DirtyTree extends CannotApply {
  constructor(names: string[]) {
    super(
      `this tree is dirty, with uncommitted changes in ${someOf(names)}`,
      "Commit them or run `git stash --include-untracked`",
    );
  }
}

export function someOf(paths: string[]): string {
  const named = paths.slice(0, NAMED_FILES).join(", ");
  return paths.length > NAMED_FILES ? `${named} and ${paths.length - NAMED_FILES} more` : named;
}
