// This copy of the product as an npm tarball. `npm pack` would run scripts, and needs a folder that it can write to.
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { installedPath } from "@agent-continuity/home/installation";
import { createTar, type TarFileInput } from "nanotar";
import { glob } from "tinyglobby";

/** What only a checkout needs. Without scripts, installing runs nothing. */
const CHECKOUT_FIELDS = ["scripts", "workspaces", "devDependencies", "overrides", "packageManager"];
/** A fixed time gives every server of one build the same bytes. */
const PACKED_AT = Date.UTC(2000, 0);
const MAX_TAR_NAME = 100;

export async function packInstallation(): Promise<Buffer> {
  const manifest = JSON.parse(await readFile(installedPath("package.json"), "utf8")) as { files: string[] };
  for (const field of CHECKOUT_FIELDS) Reflect.deleteProperty(manifest, field);
  const names = await glob([...manifest.files, "README.md", "LICENSE"], { cwd: installedPath() });

  const entries = [entryOf("package.json", JSON.stringify(manifest, null, 2))];
  for (const name of names.sort()) entries.push(entryOf(name, await readFile(installedPath(name))));
  return promisify(gzip)(createTar(entries));
}

function entryOf(file: string, data: string | Buffer): TarFileInput {
  const name = `package/${file}`;
  if (Buffer.byteLength(name) > MAX_TAR_NAME) throw new Error(`${name} is too long a name for a tar archive.`);
  return { name, data, attrs: { mode: file.startsWith("bin/") ? "755" : "644", mtime: PACKED_AT } };
}
