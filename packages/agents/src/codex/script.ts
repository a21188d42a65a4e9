// In code mode the model calls its tools from JavaScript. The script is never run: only literal arguments are read.
import { parseJson } from "../transcript/loose-json.ts";

const MAX_SCRIPT_LENGTH = 512 * 1024;
const STRING = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60(?:[^\x60\\]|\\.)*\x60`;
const CALL = new RegExp(String.raw`\/\/[^\n]*|\/\*.*?(?:\*\/|$)|${STRING}|\btools\.(\w+)\(|["'\x60].*`, "gs");
const TOKEN = new RegExp(String.raw`\s*(${STRING}|[\w$.+-]+|[{}[\]:,])`, "ys");
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\n": "" };

export interface ScriptedCall {
  name: string;
  /** Undefined when the script computes it. */
  input: unknown;
}

export function scriptedCalls(script: string): ScriptedCall[] {
  if (script.length > MAX_SCRIPT_LENGTH) return [];
  return Array.from(script.matchAll(CALL)).flatMap(({ 0: opening, 1: name, index }) =>
    name === undefined ? [] : [{ name, input: literalAt(script, index + opening.length) }],
  );
}

function literalAt(script: string, start: number): unknown {
  const json: string[] = [];
  let end = start;
  for (;;) {
    TOKEN.lastIndex = end;
    const token = TOKEN.exec(script)?.[1];
    if (token === undefined) break;
    end = TOKEN.lastIndex;
    const previous = json.at(-1) ?? "";
    if (token === ":" && !previous.startsWith('"')) json.splice(-1, 1, JSON.stringify(previous));
    if ((token === "}" || token === "]") && previous === ",") json.pop();
    json.push(/^["'`]/.test(token) ? stringToJson(token) : token);
  }
  return script.slice(end).trimStart().startsWith(")") ? parseJson(json.join(" ")) : undefined;
}

function stringToJson(token: string): string {
  if (token.startsWith("`") && token.includes("${")) return "undefined";
  const text = token.slice(1, -1).replace(/\\(?:u([0-9a-f]{4})|(.))/gis, (_, code?: string, letter: string = "") => {
    return code === undefined ? (ESCAPES[letter] ?? letter) : String.fromCharCode(parseInt(code, 16));
  });
  return JSON.stringify(text);
}
