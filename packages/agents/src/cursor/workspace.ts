// A transcript does not say where it was held. Its project's folder is named after that path, with a dash for all that
// is no ASCII letter or digit, so several folders may fit.
import { type Dirent, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { asRow, asText, parseJson } from "../transcript/loose-json.ts";

/** The folders of this machine that a project's folder may stand for. */
export function workspacesOf(project: string): string[] {
  const trusted = asText(asRow(parseJson(textOf(path.join(project, ".workspace-trusted")))).workspacePath);
  return [...new Set([...(trusted ? [trusted] : []), ...foldersNamed(wordsOf(path.basename(project)), path.sep)])];
}

/** Among several, the deepest that the conversation's tools worked in. A guess could put it in the wrong project. */
export function workspaceFor(file: string, workspaces: string[]): string | undefined {
  if (workspaces.length < 2) return workspaces[0];
  const text = textOf(file);
  const used = workspaces.filter((folder) => text.includes(`"${folder}/`)).sort((a, b) => a.length - b.length);
  return used.every((folder) => `${folder}/`.startsWith(`${used[0]}/`)) ? used.at(-1) : undefined;
}

function foldersNamed(words: string[], parent: string): string[] {
  const below = subfolders(parent).flatMap(({ name }) => {
    const own = wordsOf(name);
    const fits = own.every((word, index) => word === words[index]);
    return fits ? foldersNamed(words.slice(own.length), path.join(parent, name)) : [];
  });
  return words.length === 0 ? [parent, ...below] : below;
}

function wordsOf(name: string): string[] {
  return name.match(/[a-z\d]+/gi) ?? [];
}

/** A link is followed only where it uses up words, so that none can lead in a circle. */
function subfolders(folder: string): Dirent[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory() || (entry.isSymbolicLink() && wordsOf(entry.name).length > 0));
  } catch {
    return [];
  }
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
