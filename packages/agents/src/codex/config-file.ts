// Our table in Codex's config.toml. It is edited as text, since a TOML writer would lose the comments.
import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import type { SettingsFile } from "../settings/agent-settings.ts";
import { isOurServer, OUR_NAME } from "../settings/commands.ts";
import { lineEndOf } from "../settings/json-text.ts";

export interface CodexConfig {
  mcp_servers?: Record<string, unknown>;
  projects?: Record<string, { trust_level?: string }>;
  hooks?: { state?: Record<string, { trusted_hash?: string; enabled?: boolean }> };
}

const HEADER = String.raw`^[ \t]*\[\s*mcp_servers\s*\.\s*["']?${OUR_NAME}["']?\s*[.\]].*`;
const BLANK_OR_COMMENT = String.raw`\r?\n[ \t]*(?:#.*)?`;
const SETTING = String.raw`\r?\n[ \t]*[^\s#[].*`;
/** Our table or one of its subtables, from the blank line before it to its last setting. */
const OUR_TABLE = new RegExp(String.raw`(?:\r?\n){0,2}${HEADER}(?:(?:${BLANK_OR_COMMENT})*${SETTING})*`, "gm");

export function parseConfig(text: string): CodexConfig {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    // The parser's own message quotes the lines around the fault, and they may hold a key.
    throw error instanceof TomlError ? new SyntaxError(`invalid TOML on line ${error.line}`) : error;
  }
}

export function configFile(path: string, server: object): SettingsFile {
  return { path, holds: "mcp", has: hasServer, add: (text) => withServer(text, server), remove: withoutServer };
}

function hasServer(text: string): boolean {
  return parseConfig(text).mcp_servers?.[OUR_NAME] !== undefined;
}

function withServer(text: string, server: object): string {
  if (hasServer(text)) return text;
  const lineEnd = lineEndOf(text);
  const table = `[mcp_servers.${OUR_NAME}]\n${stringify(server).trim()}`.replaceAll("\n", lineEnd);
  if (text === "") return table + lineEnd;
  const edited = text.endsWith("\n") ? text + lineEnd + table + lineEnd : text + lineEnd + lineEnd + table;
  return checked(text, edited, "write each of mcp_servers as a table of its own, [mcp_servers.NAME]");
}

function withoutServer(text: string): string {
  if (!isOurServer(parseConfig(text).mcp_servers?.[OUR_NAME])) return text;
  const edited = checked(text, text.replace(OUR_TABLE, ""), `remove mcp_servers.${OUR_NAME} by hand`);
  return edited.trim() === "" ? "" : edited;
}

/** The edit, if it changed the text and nothing but our server. */
function checked(before: string, after: string, advice: string): string {
  try {
    if (before !== after && isDeepStrictEqual(otherSettings(before), otherSettings(after))) return after;
  } catch {
    // The edit itself is what made the text invalid.
  }
  throw new SyntaxError(`its layout cannot be edited safely; ${advice}`);
}

function otherSettings(text: string): unknown {
  const { mcp_servers: servers = {}, ...rest } = parseConfig(text);
  return [rest, Object.entries(servers).filter(([name]) => name !== OUR_NAME)];
}
