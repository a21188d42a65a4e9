import { lstatSync, rmSync } from "node:fs";
import type { SettingsFile } from "@agent-continuity/agents/settings/agent-settings";
import { OUR_NAME, STAND_IN } from "@agent-continuity/agents/settings/commands";
import { withSettings } from "@agent-continuity/agents/settings/saved-text";
import { makeFoldersFor, type Receipt, type Receipts, removeFoldersFor } from "./receipts.ts";
import { type InstallStep, writeInPlace } from "./step.ts";

/** Version 0.1 kept a stand-in in each agent's skill. Only the path changes, so what the user added to the entry stays. */
const FORMER_STAND_IN = /(?<=--show-cdup\))\.\w+\/skills\/agent-continuity\/idle-mcp\.sh/;

export function addToSettings(file: SettingsFile, receipts: Receipts, modeIfNew: number): InstallStep {
  const { path, holds } = file;
  return withSettings(path, (text, saved): InstallStep => {
    const edited = file.add(text).replace(FORMER_STAND_IN, STAND_IN);
    if (edited === text) return { change: { path, holds, action: "unchanged" } };
    return {
      change: { path, holds, action: saved.exists ? "updated" : "created" },
      perform() {
        makeFoldersFor(receipts, path);
        if (!saved.exists) receipts.delete(path);
        else if (!text.includes(OUR_NAME)) receipts.set(path, receiptFor(file, text, edited));
        writeInPlace(path, saved.encode(edited), modeIfNew);
      },
    };
  });
}

function receiptFor(file: SettingsFile, before: string, after: string): Receipt {
  const emptySections = file.emptySections?.(before) ?? [];
  if (!hasNoSettings(before)) return { emptySections };
  return { blank: { text: before, whenLeftWith: file.remove(after, []) } };
}

function hasNoSettings(text: string): boolean {
  return /^[\s{}]*$/.test(text.replace(/\/\/.*|\/\*[^]*?\*\//g, ""));
}

export function removeFromSettings(file: SettingsFile, receipts: Receipts): InstallStep {
  const { path, holds } = file;
  const { emptySections = [], blank } = receipts.get(path) ?? {};
  return withSettings(path, (text, saved): InstallStep => {
    // A file that we are not in need not parse.
    const left = text.includes(OUR_NAME) ? file.remove(text, emptySections) : text;
    if (left === text) return { change: { path, holds, action: "unchanged" } };

    const wasThere = blank?.whenLeftWith === left;
    const goes = left === "" && !wasThere && !lstatSync(path).isSymbolicLink();
    return {
      change: { path, holds, action: goes ? "removed" : "updated" },
      perform() {
        receipts.delete(path);
        if (!goes) return writeInPlace(path, saved.encode(wasThere ? blank.text : left));
        rmSync(path);
        removeFoldersFor(receipts, path);
      },
    };
  });
}

export function holdsOurPart(file: SettingsFile): boolean {
  return withSettings(file.path, (text) => text.includes(OUR_NAME) && file.remove(text, []) !== text);
}
