// The real executables, in a scratch HOME.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { createTestDatabase, hasPostgres } from "./services.ts";

export type EngineName = "embedded" | "postgres";

/** For `describe.each`. */
export const ENGINES: EngineName[] = hasPostgres ? ["embedded", "postgres"] : ["embedded"];
/** For tests that hold on any engine: Postgres starts sooner. */
export const QUICKEST_ENGINE: EngineName = hasPostgres ? "postgres" : "embedded";

export interface RunOptions {
  /** A file in bin/. */
  bin?: string;
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string | Uint8Array;
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Started {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  output: { stdout: string; stderr: string };
  finished: Promise<Finished>;
}

export class Product {
  /** HOME, and the folder that commands run in. */
  readonly root = realpathSync(mkdtempSync(path.join(tmpdir(), "continuity-")));
  readonly home = path.join(this.root, ".agents/data/agent-continuity");
  /** The whole environment of each command. The long timeout keeps a loaded machine from passing for an outage. */
  readonly env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    HOME: this.root,
    AGENT_CONTINUITY_TIMEOUT_MS: "120000",
  };

  /** Starts a command, and leaves its standard input open. */
  start(args: string[], { bin = "agent-continuity", cwd = this.root, env }: RunOptions = {}): Started {
    const child = spawn(installedPath("bin", bin), args, { cwd, env: { ...this.env, ...env } });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    // A command may exit without reading its input.
    child.stdin.on("error", () => {});
    const finished = new Promise<Finished>((resolve, reject) => {
      child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
    });
    return { child, output, finished };
  }

  run(args: string[], options: RunOptions = {}): Promise<Finished> {
    const { child, finished } = this.start(args, options);
    child.stdin.end(options.input);
    return finished;
  }

  /** The standard output of a command that must succeed. */
  async text(args: string[], options?: RunOptions): Promise<string> {
    const { code, stdout, stderr } = await this.run(args, options);
    if (code !== 0) throw new Error(`\`${args.join(" ").slice(0, 200)}\` exited with ${code}: ${stderr}${stdout}`);
    return stdout;
  }

  async json(args: string[], options?: RunOptions): Promise<any> {
    return JSON.parse(await this.text(args, options));
  }

  /** The exit code and the error of a command that must fail. */
  async failure(
    args: string[],
    options?: RunOptions,
  ): Promise<{ exit: number | null; code: string; message: string; hint: string | null }> {
    const { code, stdout, stderr } = await this.run(args, options);
    if (code === 0) throw new Error(`\`${args.join(" ").slice(0, 200)}\` succeeded: ${stdout}`);
    return { exit: code, ...JSON.parse(stderr).error };
  }

  /** A branch's events, as `log` prints them. */
  async log(sessionId: string, args: string[] = [], options?: RunOptions): Promise<any[]> {
    const lines = (await this.text(["log", sessionId, ...args], options)).split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  /** Writes a file under the scratch HOME, and returns its path. */
  write(name: string, content: string | Uint8Array): string {
    const file = path.join(this.root, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  async close(): Promise<void> {
    await this.run(["daemon", "stop"]);
    // A last hook may still be writing. Only the asynchronous form looks for new files when it tries again.
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** A product for the enclosing `describe` or file, with its daemon stopped and its data removed afterwards. */
export function useProduct(engine: EngineName = QUICKEST_ENGINE): Product {
  const product = new Product();
  let dropDatabase = async () => {};
  beforeAll(async () => {
    if (engine === "embedded") return;
    const database = await createTestDatabase();
    product.env.AGENT_CONTINUITY_DATABASE_URL = database.url;
    dropDatabase = () => database.drop();
  });
  afterAll(async () => {
    await product.close();
    await dropDatabase();
  });
  return product;
}
