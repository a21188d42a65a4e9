// In a terminal, Gemini CLI meets a usage limit with a dialog, and neither its transcript nor a hook tells of it. Its
// telemetry does, and for one run that can be sent to a file of ours.
import { existsSync, readFileSync, truncateSync } from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import type { Launch, Start } from "../launch.ts";
import { withResetTime } from "../tools/reset-time.ts";
import { type Ending, endingOnError } from "../tools/stop.ts";
import { userHome } from "../transcript/folders.ts";
import { asRow, asText, parseJson, type Row } from "../transcript/loose-json.ts";

/** Events are written in batches. After this long, a request that followed an error would be in the file too. */
const BATCH_MS = 7000;
/** It waits far less than this before it tries again by itself. */
const LONGEST_RETRY_MS = 120_000;
const MAX_FILE_CHARACTERS = 1_000_000;
/** The file is a row of indented JSON documents. */
const ATTRIBUTES = /^ {2}"attributes": (\{\n(?: {4}.*\n)+ {2}\})/gm;
const LASTING_QUOTA = /PerDay|daily|spend(?:ing)? cap|limit: 0(?![\d.])|CREDITS_BALANCE/i;

/** What to add to a launch. Nothing if the user has telemetry of their own, which must go on where it goes. */
export function watchingTelemetry(start: Start): Pick<Launch, "env" | "files" | "limit"> {
  if (hasOwnTelemetry(start)) return {};
  const file = path.join(start.folder, "telemetry.log");
  let latest: Row = {};
  return {
    env: {
      GEMINI_TELEMETRY_ENABLED: "true",
      GEMINI_TELEMETRY_TARGET: "local",
      GEMINI_TELEMETRY_OUTFILE: file,
      GEMINI_TELEMETRY_LOG_PROMPTS: "false",
    },
    files: { [file]: "" },
    limit({ inTranscript, hasExited }) {
      const text = readFileSync(file, "utf8");
      if (text.length > MAX_FILE_CHARACTERS && text.endsWith("\n}\n")) truncateSync(file);
      latest = latestCallIn(text) ?? latest;
      return limitOf(latest, hasExited) ?? inTranscript;
    },
  };
}

function hasOwnTelemetry({ env, cwd }: Start): boolean {
  if (env.GEMINI_TELEMETRY_ENABLED) return /^(?:true|1)$/i.test(env.GEMINI_TELEMETRY_ENABLED);
  const system = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";
  const files = [
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || path.join(system, "settings.json"),
    env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || path.join(system, "system-defaults.json"),
    ...[env.GEMINI_CLI_HOME || userHome(env), cwd].map((folder) => path.join(folder, ".gemini/settings.json")),
  ];
  return files.filter(existsSync).some((file) => asRow(asRow(parse(readFileSync(file, "utf8"))).telemetry).enabled);
}

/** The latest request, response or error of the conversation itself. Small side jobs have other roles. */
function latestCallIn(text: string): Row | undefined {
  return [...text.matchAll(ATTRIBUTES)]
    .map(([, json = ""]) => asRow(parseJson(json)))
    .findLast(
      (event) => asText(event["event.name"])?.startsWith("gemini_cli.api_") && (event.role ?? "main") === "main",
    );
}

function limitOf(call: Row, hasExited: boolean): Ending | undefined {
  if (call.status_code !== 429) return undefined;
  const error = asText(call.error) ?? "";
  const at = asText(call["event.timestamp"]) ?? "";
  const message = asText(asRow(asRow(parseJson(error)).error).message) ?? error;
  const { resets_at, ...ending } = withResetTime(endingOnError(message, 429), at);
  // A daily quota comes with a wait of seconds too, which says nothing of its reset.
  const isLongWait = Date.parse(resets_at ?? "") - Date.parse(at) > LONGEST_RETRY_MS;
  const isLasting = isLongWait || LASTING_QUOTA.test(error);
  // Even at a lasting limit it may go on with another model, which shows as a further request.
  if (!hasExited && Date.now() - Date.parse(at) < (isLasting ? BATCH_MS : LONGEST_RETRY_MS)) return undefined;
  return isLongWait ? { ...ending, resets_at } : ending;
}
