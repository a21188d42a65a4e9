// Brings a checkout from a fresh clone to built bundles. All that it prints goes to standard error.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Under `npm install --global`, these would send our own install to the global folder too. */
const INHERITED_SETTING = /^npm_config_(global|prefix|local_prefix|location|install_links|omit|dry_run|workspaces?)$/i;

export function setUp() {
  if (!isInstalled()) {
    console.error("Installing dependencies…");
    runQuietly("npm", ["ci", "--include=dev", "--ignore-scripts", "--global=false", "--loglevel=error"]);
  }
  if (!existsSync(path.join(root, "apps/api/dist"))) console.error("Building…");
  runQuietly("npm", ["run", "build"]);
}

function isInstalled() {
  const installed = lockedPackages("node_modules/.package-lock.json");
  return Object.entries(lockedPackages("package-lock.json"))
    .filter(([name, { optional }]) => name.includes("node_modules/") && !optional)
    .every(([name, { version }]) => name in installed && installed[name]?.version === version);
}

/**
 * @param {string} name
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function lockedPackages(name) {
  const file = path.join(root, name);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {};
}

/**
 * @param {string} program
 * @param {string[]} args
 */
function runQuietly(program, args) {
  const inherited = Object.entries(process.env).filter(([name]) => !INHERITED_SETTING.test(name));
  const env = { ...Object.fromEntries(inherited), TURBO_TELEMETRY_DISABLED: "1" };
  const result = spawnSync(program, args, { cwd: root, env, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
  if (result.status === 0) return;
  console.error(result.error?.message ?? result.stdout + result.stderr);
  console.error(`Setting up failed at: ${program} ${args.join(" ")}`);
  process.exit(1);
}
