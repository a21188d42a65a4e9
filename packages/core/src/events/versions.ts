import { ContinuityError } from "../errors.ts";
import type { EventType } from "./event.ts";

type Upgrade = (body: object) => object;

/** For a type whose body has changed: the step from version 1 to 2, then from 2 to 3, and so on. */
export type Upgrades = Partial<Record<EventType, readonly Upgrade[]>>;

const UPGRADES: Upgrades = {};

export function currentVersion(type: EventType, upgrades: Upgrades = UPGRADES): number {
  return 1 + (upgrades[type]?.length ?? 0);
}

/** Brings a body up to today's shape as it is read. What is stored never changes. */
export function upgradeBody(type: EventType, version: number, body: object, upgrades: Upgrades = UPGRADES): object {
  if (version > currentVersion(type, upgrades)) {
    throw new ContinuityError("conflict", `A ${type} event has version ${version}, which is newer than this program.`, {
      hint: "Upgrade agent-continuity.",
    });
  }
  return (upgrades[type] ?? []).slice(version - 1).reduce((older, upgrade) => upgrade(older), body);
}
