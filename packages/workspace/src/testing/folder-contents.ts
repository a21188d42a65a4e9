import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import path from "node:path";

/** Every file, link and folder under `root` with its mode and content, for comparing one folder with another. */
export function folderContents(root: string, skip: string[] = [".git"], under = ""): Record<string, string> {
  const contents: Record<string, string> = {};
  for (const child of readdirSync(path.join(root, under))) {
    const name = path.join(under, child);
    if (skip.includes(name)) continue;
    const file = path.join(root, name);
    const entry = lstatSync(file);
    if (entry.isSymbolicLink()) contents[name] = `link to ${readlinkSync(file)}`;
    else if (entry.isDirectory()) Object.assign(contents, { [name]: "folder" }, folderContents(root, skip, name));
    else contents[name] = `${entry.mode.toString(8)} ${createHash("sha1").update(readFileSync(file)).digest("hex")}`;
  }
  return contents;
}
