import { execFile } from "node:child_process";
import { ContinuityError } from "@agent-continuity/core/errors";
import { LIMITS } from "@agent-continuity/core/limits";
import { bytesOf, nameOf } from "./file-names.ts";
import { gitEnvironment } from "./git-environment.ts";

/** Our commands run none of the user's hooks, and leave no helper process or shared index behind. */
const QUIET_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
  "submodule.recurse=false",
  "gc.auto=0",
  "maintenance.auto=false",
  // A Git LFS file whose content cannot be had stays a pointer, and is named, in place of failing the whole checkout.
  "lfs.skipDownloadErrors=true",
];

const MAX_OUTPUT_BYTES = 2 * LIMITS.blobBytes;

type Input = string | Buffer;

/** Git ran and said no. */
export class GitRefusal extends ContinuityError {
  readonly said: string;

  constructor(command: string | undefined, said: string) {
    super("conflict", `git ${command} failed: ${said.slice(0, 1000)}`);
    this.said = said;
  }
}

export class Git {
  readonly root: string;
  readonly #env: NodeJS.ProcessEnv;
  readonly #settings: string[];

  constructor(root: string, env: NodeJS.ProcessEnv = gitEnvironment(), settings: string[] = QUIET_SETTINGS) {
    this.root = root;
    this.#env = env;
    this.#settings = settings;
  }

  with(env: NodeJS.ProcessEnv): Git {
    return new Git(this.root, { ...this.#env, ...env }, this.#settings);
  }

  configured(...settings: string[]): Git {
    return new Git(this.root, this.#env, [...this.#settings, ...settings]);
  }

  /** Lets a partial clone get the objects that it lacks from its remote. */
  fetchingLazily(): Git {
    return this.with({ GIT_NO_LAZY_FETCH: undefined });
  }

  bytes(args: string[], input: Input = ""): Promise<Buffer> {
    const options = { cwd: this.root, env: this.#env, encoding: "buffer", maxBuffer: MAX_OUTPUT_BYTES } as const;
    const settings = this.#settings.flatMap((setting) => ["-c", setting]);
    return new Promise((resolve, reject) => {
      const child = execFile("git", [...settings, ...args], options, (error, stdout, stderr) => {
        if (error === null) resolve(stdout);
        else reject(failure(args[0], error.code, stderr.toString().trim() || error.message));
      });
      // Git may exit before it has read everything; its exit code then says why.
      child.stdin?.on("error", () => {}).end(typeof input === "string" ? bytesOf(input) : input);
    });
  }

  async text(args: string[], input?: Input): Promise<string> {
    return (await this.bytes(args, input)).toString().trim();
  }

  async lines(args: string[], input?: Input): Promise<string[]> {
    return (await this.text(args, input)).split("\n").filter(Boolean);
  }

  /** For commands given `-z`. */
  async records(args: string[], input?: Input): Promise<string[]> {
    const records = (await this.bytes(args, input)).toString("latin1").split("\0").filter(Boolean);
    return records.map((record) => nameOf(Buffer.from(record, "latin1")));
  }

  /** The output of a command that may say no; null if it does. */
  async answer(args: string[]): Promise<string | null> {
    try {
      return await this.text(args);
    } catch (error) {
      if (error instanceof GitRefusal) return null;
      throw error;
    }
  }

  /** For commands that answer a question with their exit code. */
  async succeeds(args: string[]): Promise<boolean> {
    return (await this.answer(args)) !== null;
  }
}

function failure(command: string | undefined, code: unknown, said: string): ContinuityError {
  if (code === "ENOENT") return new ContinuityError("not_found", "git was not found.", { hint: "Put git on PATH." });
  if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
    return new ContinuityError("limit_exceeded", "The work holds more files than can be carried.");
  }
  return new GitRefusal(command, said);
}
