// What the server would refuse, the page does not offer.
import type { BranchView } from "@agent-continuity/core/wire/branches";
import type { SessionScope } from "./scope.ts";

export function mayCarryOn({ mayWrite, session }: SessionScope): boolean {
  return mayWrite && session.status !== "archived";
}

export function mayWriteTo(scope: SessionScope, branch: BranchView): boolean {
  return mayCarryOn(scope) && colleagueHolding(scope, [branch]) === undefined;
}

export function colleagueHolding({ me }: SessionScope, branches: BranchView[]): string | undefined {
  return branches.map(({ lease }) => lease?.user).find((user) => user !== undefined && user !== me.user);
}
