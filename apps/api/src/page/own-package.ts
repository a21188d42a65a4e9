// This copy of the product as an npm tarball. `npm pack` would run scripts, and needs a folder that it can write to.
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { createGzip } from "node:zlib";
import { installedPath } from "@agent-continuity/home/installation";
import { pack } from "tar-stream";
import { glob } from "tinyglobby";

/** What only a checkout needs. Without scripts, installing runs nothing. */
const CHECKOUT_FIELDS = ["scripts", "workspaces", "devDependencies", "overrides", "packageManager"];
/** A fixed time gives every server of one build the same bytes. */
const PACKED_AT = new Date("2000-01-01T00:00:00Z");

export async function packInstallation(): Promise<Buffer> {
  const manifest = JSON.parse(await readFile(installedPath("package.json"), "utf8")) as { files: string[] };
  for (const field of CHECKOUT_FIELDS) Reflect.deleteProperty(manifest, field);
  const names = await glob([...manifest.files, "README.md", "LICENSE"], { cwd: installedPath() });

  const archive = pack();
  const add = (name: string, content: string | Buffer) => {
    archive.entry(
      { name: `package/${name}`, mode: name.startsWith("bin/") ? 0o755 : 0o644, mtime: PACKED_AT },
      content,
    );
  };
  add("package.json", JSON.stringify(manifest, null, 2));
  for (const name of names.sort()) add(name, await readFile(installedPath(name)));
  archive.finalize();
  return buffer(archive.pipe(createGzip()));
}
