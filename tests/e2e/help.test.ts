import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { installedPath, VERSION } from "@agent-continuity/home/installation";
import { useProduct } from "@agent-continuity/tests/product";

const product = useProduct("embedded");
const env = { ...product.env, PATH: `${installedPath("bin")}:${process.env.PATH}` };

test("docs/commands.md is what `npm run reference -w apps/cli` writes", () => {
  const made = execFileSync(process.execPath, [installedPath("apps/cli/dist/reference.cjs")], { encoding: "utf8" });
  expect(readFileSync(installedPath("docs/commands.md"), "utf8")).toBe(made);
});

test("the help is grouped by job, and a command's has its example", async () => {
  expect(await product.text(["--help"])).toMatch(/Carry a task on:\n(.+\n)* {2}resume +Print/);
  expect(await product.text(["admin", "--help"])).not.toContain("resume");
  expect(await product.text(["help", "config", "set"])).toMatch(/Examples:\n {2}agent-continuity config set /);
});

test("the executable works through a link", () => {
  const link = path.join(product.root, "ac");
  symlinkSync(installedPath("bin/agent-continuity"), link);
  expect(execFileSync(link, ["--version"], { env, encoding: "utf8" })).toBe(`${VERSION}\n`);
});

test.each([
  ["branch-", ["branch-create", "branch-switch", "branch-list", "branch-diff", "branch-merge"]],
  ["--local admin config s", ["show", "set"]],
  ["branch-create sess_1 --n", ["--name", "--no-switch"]],
  ["finish-run run_1 --status p", ["partial"]],
  ["config set capture", ["capture.visibility"]],
])("bash completes `%s`", (line, candidates) => {
  const script = `eval "$(agent-continuity completion bash)"; COMP_WORDS=(agent-continuity "$@"); COMP_CWORD=$#
    _agent_continuity; echo "\${COMPREPLY[@]}"`;
  const printed = execFileSync("bash", ["-c", script, "bash", ...line.split(" ")], { env, encoding: "utf8" });
  expect(printed.trim().split(" ")).toEqual(candidates);
});
