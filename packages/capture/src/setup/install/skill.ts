import { cpSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { LAUNCHER_FOLDER, OUR_NAME } from "@agent-continuity/agents/settings/commands";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { installedPath } from "@agent-continuity/home/installation";
import { commandNames } from "./launchers.ts";
import { makeFoldersFor, type Receipts, removeFoldersFor } from "./receipts.ts";
import { type InstallStep, writeInPlace } from "./step.ts";

export interface SkillOptions {
  force: boolean;
  /** Where to keep the folder that `force` replaces. Among the skills, an agent would load it as a second one. */
  backupIn: string | null;
}

/** The content of each file, by its path. It is the same for every user, so a team may commit it. */
function skillFiles(folder: string): Map<string, string> {
  const files = new Map<string, string>();
  for (const name of readdirSync(installedPath("skill"))) {
    files.set(path.join(folder, name), readFileSync(installedPath("skill", name), "utf8"));
  }
  for (const name of commandNames()) {
    files.set(path.join(folder, "bin", name), `#!/bin/sh\nexec ~/${LAUNCHER_FOLDER}/${name} "$@"\n`);
  }
  return files;
}

export function addSkill(folder: string, receipts: Receipts, { force, backupIn }: SkillOptions): InstallStep {
  const files = skillFiles(folder);
  const change = { path: folder, holds: "skill" };
  const write = () => {
    makeFoldersFor(receipts, folder);
    for (const [file, content] of files) {
      writeInPlace(file, content, content.startsWith("#!") ? 0o755 : 0o644);
      receipts.set(file, { sha256: sha256Hex(content) });
    }
  };
  if (!isPresent(folder)) return { change: { ...change, action: "created" }, perform: write };

  const isCurrent = [...files].every(([file, content]) => digestOf(file) === sha256Hex(content));
  if (isCurrent && (!force || filesIn(folder).length === files.size))
    return { change: { ...change, action: "unchanged" } };
  if (!force) return { change: { ...change, action: "kept" } };

  const date = new Date().toISOString().replace(/[:.]/g, "-");
  const backup = backupIn === null ? undefined : path.join(backupIn, `${OUR_NAME}-${date}`);
  return {
    change: { ...change, action: "replaced", backup },
    perform() {
      if (backup !== undefined) cpSync(folder, backup, { recursive: true, preserveTimestamps: true });
      rmSync(folder, { recursive: true });
      write();
    },
  };
}

/** Removes the files that are still as we wrote them. */
export function removeSkill(folder: string, receipts: Receipts): InstallStep {
  const change = { path: folder, holds: "skill" };
  if (!isPresent(folder)) return { change: { ...change, action: "unchanged" } };
  const current = skillFiles(folder);
  const all = filesIn(folder);
  const ours = all.filter((file) => {
    const content = current.get(file);
    return [receipts.get(file)?.sha256, content && sha256Hex(content)].includes(digestOf(file) ?? "");
  });
  if (ours.length === 0) return { change: { ...change, action: "kept" } };
  return {
    change: { ...change, action: ours.length === all.length ? "removed" : "kept" },
    perform() {
      for (const file of ours) {
        rmSync(file);
        receipts.delete(file);
      }
      if (ours.length < all.length) return;
      rmSync(folder, { recursive: true });
      removeFoldersFor(receipts, folder);
    },
  };
}

function isPresent(target: string): boolean {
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
