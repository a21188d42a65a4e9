import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { readLivePath } from "../live-path.ts";

export interface Sample {
  file: string;
  agent: string;
  user: string[];
  assistant: string[];
  failures: string[];
  forkOf?: string;
  childOf?: string;
}

export const fixture = (name: string) => installedPath("tests/fixtures", name);
export const SAMPLES: Sample[] = JSON.parse(readFileSync(fixture("transcripts.json"), "utf8")).transcripts;
/** The fixture whose name holds `part`. */
export const sampleFile = (part: string) => fixture(SAMPLES.find(({ file }) => file.includes(part))!.file);

export const jsonLines = (rows: unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export async function factsIn(file: string): Promise<any[]> {
  return (await readLivePath({ file })).entries.map(({ fact }) => fact);
}

export const textsOf = (facts: any[], role: string) =>
  facts.filter(({ type }) => type === `message.${role}`).map(({ text }) => text);

/** A scratch file for the enclosing test file. Each call replaces its content. */
export function useScratchFile(): (content: string | Uint8Array | unknown[]) => string {
  const folder = mkdtempSync(path.join(tmpdir(), "transcript-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  return (content) => {
    const file = path.join(folder, "transcript.jsonl");
    writeFileSync(file, Array.isArray(content) ? jsonLines(content) : content);
    return file;
  };
}
