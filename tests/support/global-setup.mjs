import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const inStore = (name) => fileURLToPath(new URL(`../../packages/store/${name}`, import.meta.url));

/** The embedded engine needs its template even where nothing else has been built. */
export default function globalSetup() {
  if (existsSync(inStore("dist/pglite-template.tar.gz"))) return;
  execFileSync(process.execPath, [inStore("build-template.mjs")], { stdio: "inherit" });
}
