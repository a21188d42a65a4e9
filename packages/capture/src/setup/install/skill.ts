import { cpSync, lstatSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import path from "node:path";
import { LAUNCHER_FOLDER, OUR_NAME } from "@agent-continuity/agents/settings/commands";
import type { Skill } from "@agent-continuity/agents/settings/footprint";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { installedPath } from "@agent-continuity/home/installation";
import { commandNames } from "./launchers.ts";
import { makeFoldersFor, type Receipts, removeFoldersFor } from "./receipts.ts";
import { type InstallStep, writeInPlace } from "./step.ts";

export interface SkillOptions {
  /** Also do away with what the user wrote. */
  force: boolean;
  /** Where to keep the folder that `force` replaces. Among the skills, an agent would load it as a second one. */
  backupIn: string | null;
}

/** The digests of what earlier releases wrote. A skill that a colleague committed comes with no receipt. */
const RELEASED_FILES = [
  "bec9d32fc20fff2e6e180a7be38b319a55a2553ee7bb69c65d56f73d4e456fc8", // 0.1.0, SKILL.md
  "1b1ccc140c011ab30bf7dad8a428e5445ac48fc63ce57c185749a657a992af86", // 0.1.0, idle-mcp.sh
];

/** The content of each file, by its path. It is the same for every user, so a team may commit it. */
function skillFiles({ folder, hasCommands }: Skill): Map<string, string> {
  const files = new Map<string, string>();
  for (const name of readdirSync(installedPath("skill"))) {
    files.set(path.join(folder, name), readFileSync(installedPath("skill", name), "utf8"));
  }
  for (const name of hasCommands ? commandNames() : []) {
    files.set(path.join(folder, "bin", name), `#!/bin/sh\nexec ~/${LAUNCHER_FOLDER}/${name} "$@"\n`);
  }
  return files;
}

/** Writes the skill, or brings one up to date that nobody has edited. */
export function addSkill(skill: Skill, receipts: Receipts, options: SkillOptions): InstallStep {
  const { folder } = skill;
  const files = skillFiles(skill);
  const change = { path: folder, holds: "skill" };
  const write = () => {
    makeFoldersFor(receipts, folder);
    for (const [file, content] of files) {
      writeInPlace(file, content, content.startsWith("#!") ? 0o755 : 0o644);
      receipts.set(file, { sha256: sha256Hex(content) });
    }
  };
  if (!isPresent(folder)) return { change: { ...change, action: "created" }, perform: write };

  const isOurs = uneditedTest(folder, receipts);
  const present = filesIn(folder);
  if (options.force && !present.every(isOurs)) return forced(folder, "replaced", options, write);
  const outdated = [...files].flatMap(([file, content]) => (digestOf(file) === sha256Hex(content) ? [] : [file]));
  const leftOver = present.filter((file) => !files.has(file) && isOurs(file));
  if (outdated.length + leftOver.length === 0) return { change: { ...change, action: "unchanged" } };
  // A link to a skill elsewhere is the user's own arrangement.
  const isEdited = present.includes(folder) || outdated.some((file) => isPresent(file) && !isOurs(file));
  if (isEdited) return { change: { ...change, action: "kept" } };
  return {
    change: { ...change, action: "updated" },
    perform() {
      write();
      removeFiles(leftOver, receipts);
    },
  };
}

/** Removes the files that are still as we wrote them. */
export function removeSkill(folder: string, receipts: Receipts, options?: SkillOptions): InstallStep {
  const change = { path: folder, holds: "skill" };
  if (!isPresent(folder)) return { change: { ...change, action: "unchanged" } };
  const all = filesIn(folder);
  const ours = all.filter(uneditedTest(folder, receipts));
  const isAllOurs = ours.length === all.length;
  if (options?.force && !isAllOurs) return forced(folder, "removed", options, () => removeFoldersFor(receipts, folder));
  if (ours.length === 0) return { change: { ...change, action: "kept" } };
  return {
    change: { ...change, action: isAllOurs ? "removed" : "kept" },
    perform() {
      removeFiles(ours, receipts);
      if (!isAllOurs) return;
      rmSync(folder, { recursive: true, force: true });
      removeFoldersFor(receipts, folder);
    },
  };
}

function forced(
  folder: string,
  action: "replaced" | "removed",
  { backupIn }: SkillOptions,
  then: () => void,
): InstallStep {
  const date = new Date().toISOString().replace(/[:.]/g, "-");
  // One install may save both a shared skill and the one that it supersedes.
  const origin = path.basename(path.resolve(folder, "../..")).replace(/^\./, "");
  const backup = backupIn === null ? undefined : path.join(backupIn, `${OUR_NAME}-${date}-${origin}`);
  return {
    change: { path: folder, holds: "skill", action, backup },
    perform() {
      if (backup !== undefined) cpSync(folder, backup, { recursive: true, preserveTimestamps: true });
      rmSync(folder, { recursive: true });
      then();
    },
  };
}

/** Tells whether a file is as this release or an earlier one wrote it. */
function uneditedTest(folder: string, receipts: Receipts): (file: string) => boolean {
  const current = skillFiles({ folder, hasCommands: true });
  return (file) => {
    const content = current.get(file);
    const known = [receipts.get(file)?.sha256, content && sha256Hex(content), ...RELEASED_FILES];
    return known.includes(digestOf(file) ?? "");
  };
}

function removeFiles(files: string[], receipts: Receipts): void {
  for (const file of files) {
    rmSync(file);
    receipts.delete(file);
    if (readdirSync(path.dirname(file)).length === 0) rmdirSync(path.dirname(file));
  }
}

export function isPresent(target: string): boolean {
  return lstatSync(target, { throwIfNoEntry: false }) !== undefined;
}

/** Links are not followed. */
function filesIn(target: string): string[] {
  if (!lstatSync(target).isDirectory()) return [target];
  return readdirSync(target).flatMap((name) => filesIn(path.join(target, name)));
}

function digestOf(file: string): string | null {
  try {
    return sha256Hex(readFileSync(file));
  } catch {
    return null;
  }
}
