// The examples in the manual for scripts and programs, run as a reader would.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { useProduct } from "@agent-continuity/tests/product";

const product = useProduct();

function codeIn(page: string, language: string): string {
  const blocks = readFileSync(installedPath("docs", page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].map(([, kind, code]) => (kind === language ? code : "")).join("");
}

function run(command: string, ...args: string[]): string {
  const env = { ...product.env, PATH: `${installedPath("bin")}:${process.env.PATH}` };
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: product.root, env, encoding: "utf8" });
  if (status !== 0) throw new Error(`${command} exited with ${status}: ${stderr}${stdout}`);
  return stdout;
}

test("the walk-through runs from top to bottom", () => {
  const printed = run("bash", "--norc", "-euo", "pipefail", "-c", codeIn("scripting.md", "sh"));
  expect(printed).toContain("Use licence [REDACTED");
  expect(printed).toContain("refused with exit code 4");
  expect(printed).toMatch(/coverage\.txt +11 +yes +missing/);
});

test("the SDK's example compiles strictly outside the repository, without Node's types, and runs", () => {
  mkdirSync(path.join(product.root, "node_modules"));
  symlinkSync(installedPath(), path.join(product.root, "node_modules/agent-continuity"));
  const misuse = "// @ts-expect-error A title is required.\nexport const misuse = () => client.createSession({});\n";
  product.write("example.mts", codeIn("sdk.md", "ts") + misuse);

  run(installedPath("node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2022", "example.mts");
  expect(run("node", "example.mjs")).toMatch(/^The discount is applied after rounding\.\n.*cursor/s);
});
