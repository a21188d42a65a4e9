import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";

const CLI = installedPath("bin/agent-continuity");

// Not `maxRSS`, which a process inherits from the one that started it.
const REPORT_PEAK = String.raw`const fs = require("node:fs");
const peakKib = () => /VmHWM:\s*(\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1];
process.on("exit", () => fs.writeFileSync("peak", String(peakKib() * 1024)));`;

interface RunOptions {
  env?: NodeJS.ProcessEnv;
  input?: string;
}

/** The real executable in a scratch HOME and an otherwise empty environment, since variables can slow Node's start. */
export class Scratch {
  readonly root: string = mkdtempSync(path.join(tmpdir(), "continuity-bench-"));
  readonly env: NodeJS.ProcessEnv;

  constructor(env: NodeJS.ProcessEnv = {}) {
    this.env = { PATH: process.env.PATH, HOME: this.root, ...env };
  }

  node(args: string[], { env, input }: RunOptions = {}): string {
    const result = spawnSync(process.execPath, args, {
      cwd: this.root,
      env: { ...this.env, ...env },
      input,
      encoding: "utf8",
    });
    if (result.status !== 0) throw new Error(`${args.join(" ").slice(0, 200)} failed: ${result.stderr}`);
    return result.stdout;
  }

  run(args: string[], options?: RunOptions): string {
    return this.node([CLI, ...args], options);
  }

  json<Result>(args: string[], options?: RunOptions): Result {
    return JSON.parse(this.run(args, options));
  }

  /** Runs a command, and gives the most memory that it held. Only Linux tells. */
  peakBytesOf(args: string[]): number {
    writeFileSync(path.join(this.root, "peak.cjs"), REPORT_PEAK);
    this.run(args, { env: { NODE_OPTIONS: "--require ./peak.cjs" } });
    return Number(readFileSync(path.join(this.root, "peak"), "utf8"));
  }

  start(args: string[]): ChildProcessWithoutNullStreams {
    const folder = process.env.BENCH_PROFILE_DIR;
    const profiling = folder ? ["--cpu-prof", `--cpu-prof-dir=${path.resolve(folder)}`] : [];
    return spawn(process.execPath, [...profiling, CLI, ...args], { cwd: this.root, env: this.env });
  }

  close(): void {
    this.run(["daemon", "stop"]);
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
