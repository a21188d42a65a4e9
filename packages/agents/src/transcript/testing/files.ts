import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { sha256Hex } from "@agent-continuity/core/log/chain";
import { installedPath } from "@agent-continuity/home/installation";
import { readLivePath } from "../live-path.ts";
import { withTranscript } from "../open.ts";
import { type ReaderPlace, TranscriptReader } from "../reader.ts";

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

/** The person's messages, each as `occasion: text`, and the plans that they approved. */
export const wordsOf = (facts: any[]) =>
  facts.flatMap(({ type, occasion = "prompt", text }) => {
    if (type === "plan.approved") return `approved: ${text}`;
    return type === "message.user" ? `${occasion}: ${text}` : [];
  });

export const ofType = (facts: any[], wanted: string) => facts.filter(({ type }) => type === wanted);

/** Each result as the fold judges it. */
export const outcomesOf = (facts: any[]) =>
  ofType(facts, "tool.returned").map(({ no_outcome, is_error, exit_code }) => {
    if (is_error || exit_code) return "failed";
    return exit_code === 0 || is_error === false ? "passed" : (no_outcome ?? "unknown");
  });

/** Every step from a place on, and the place that it ends at, as it would be saved. */
export async function readOn(file: string, saved?: ReaderPlace) {
  const found = await withTranscript({ file }, async (transcript) => {
    const reader = await TranscriptReader.start(transcript, (...parts) => sha256Hex(parts.join()), saved);
    const steps: any[] = [];
    for await (const step of reader.steps()) steps.push(step);
    const place: ReaderPlace | undefined = JSON.parse(JSON.stringify(reader.place() ?? null)) ?? undefined;
    return { steps, place, reader };
  });
  return { steps: found?.steps ?? [], place: found?.place, reader: found?.reader as TranscriptReader };
}

/** A new folder for each call, holding these files. */
export function useScratchFolder(): (files: Record<string, string | Uint8Array | unknown[]>) => string {
  const root = mkdtempSync(path.join(tmpdir(), "transcripts-"));
  afterAll(() => rmSync(root, { recursive: true }));
  return (files) => {
    const folder = mkdtempSync(path.join(root, "home-"));
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      writeFileSync(path.join(folder, name), Array.isArray(content) ? jsonLines(content) : content);
    }
    return folder;
  };
}
