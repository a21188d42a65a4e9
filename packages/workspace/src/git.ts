import { execFile } from "node:child_process";
import { ContinuityError } from "@agent-continuity/core/errors";
import { LIMITS } from "@agent-continuity/core/limits";
import { gitEnvironment } from "./git-environment.ts";

/** Our commands run none of the user's hooks, and leave no helper process or shared index behind. */
const QUIET_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
  "submodule.recurse=false",
].flatMap((setting) => ["-c", setting]);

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

  constructor(root: string, env: NodeJS.ProcessEnv = gitEnvironment()) {
    this.root = root;
    this.#env = env;
  }

  with(env: NodeJS.ProcessEnv): Git {
    return new Git(this.root, { ...this.#env, ...env });
  }

  bytes(args: string[], input: Input = ""): Promise<Buffer> {
    const options = { cwd: this.root, env: this.#env, encoding: "buffer", maxBuffer: MAX_OUTPUT_BYTES } as const;
    return new Promise((resolve, reject) => {
      const child = execFile("git", [...QUIET_SETTINGS, ...args], options, (error, stdout, stderr) => {
        if (error === null) resolve(stdout);
        else reject(failure(args[0], error.code, stderr.toString().trim() || error.message));
      });
      // Git may exit before it has read everything; its exit code then says why.
      child.stdin?.on("error", () => {}).end(input);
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
    return (await this.bytes(args, input)).toString().split("\0").filter(Boolean);
  }

  /** For commands that answer a question with their exit code. */
  async succeeds(args: string[]): Promise<boolean> {
    try {
      await this.bytes(args);
      return true;
    } catch (error) {
      if (error instanceof GitRefusal) return false;
      throw error;
    }
  }
}

function failure(command: string | undefined, code: unknown, said: string): ContinuityError {
  if (code === "ENOENT") return new ContinuityError("not_found", "git was not found.", { hint: "Put git on PATH." });
  if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
    return new ContinuityError("limit_exceeded", "The work holds more files than can be carried.");
  }
  return new GitRefusal(command, said);
}
