// The bundle that the command line starts by path: `daemon HOME`, `serve [--host H] [--port N]`, `worker`, `openapi`.
import { parseArgs } from "node:util";
import { ContinuityError, isContinuityError } from "@agent-continuity/core/errors";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { host: { type: "string" }, port: { type: "string" }, format: { type: "string" } },
});

async function run(): Promise<void> {
  const [role, home] = positionals;
  if (role === "daemon" && home) return (await import("./daemon/run.ts")).runDaemon(home, process.env);
  if (role === "serve") return (await import("./serve/run-server.ts")).runServer(values, process.env);
  if (role === "worker") return (await import("./serve/run-worker.ts")).runWorker(process.env);
  if (role === "openapi") return (await import("./print-openapi.ts")).printOpenApi();
  throw new ContinuityError("invalid_input", "Say what to run: daemon HOME, serve, worker or openapi.");
}

function exitCodeFor(error: ContinuityError): number {
  if (error.code === "internal") return 1;
  return error.code === "unreachable" ? 7 : 2;
}

function sentenceOf({ message, hint }: ContinuityError): string {
  return hint === null ? message : `${message} ${hint}`;
}

try {
  await run();
  process.exit(0);
} catch (thrown) {
  const error = isContinuityError(thrown) ? thrown : new ContinuityError("internal", String(thrown));
  const told = values.format === "text" ? sentenceOf(error) : JSON.stringify(error.toBody());
  process.stderr.write(`${told}\n`, () => process.exit(exitCodeFor(error)));
}
