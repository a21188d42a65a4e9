import path from "node:path";
import { ContinuityError, isContinuityError } from "@agent-continuity/client/sdk";
import { campaign } from "./campaign.ts";
import { verify } from "./verify.ts";

const NOT_VALID = 6;
const EXIT_CODES: Record<string, number> = {
  invalid_input: 2,
  not_found: 3,
  integrity_failure: NOT_VALID,
  unreachable: 7,
};

async function run([command, name, ...rest]: string[]): Promise<{ output: object; succeeded: boolean }> {
  if (!name || rest.length > 0 || (command !== "campaign" && command !== "verify")) {
    throw new ContinuityError("invalid_input", "Expected a command and a directory.", {
      hint: "Run `npm run exam -- campaign DIR`, then `npm run exam -- verify DIR`.",
    });
  }
  // npm runs a script in the package's folder, and says in INIT_CWD where the user was.
  const directory = path.resolve(process.env.INIT_CWD ?? ".", name);
  if (command === "campaign") {
    const output = await campaign(directory);
    return { output, succeeded: output.passed };
  }
  const output = await verify(directory);
  return { output, succeeded: output.valid };
}

try {
  const { output, succeeded } = await run(process.argv.slice(2));
  console.log(JSON.stringify(output));
  process.exitCode = succeeded ? 0 : NOT_VALID;
} catch (error) {
  const failure = isContinuityError(error) ? error : new ContinuityError("internal", String(error));
  console.error(JSON.stringify(failure.toBody()));
  process.exitCode = EXIT_CODES[failure.code] ?? 1;
}
