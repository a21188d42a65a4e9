// What `blame` is asked, and what it answers.
import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import type { Client } from "@agent-continuity/client/client";
import { projectAt } from "@agent-continuity/client/project";
import type { Hunk } from "@agent-continuity/core/blame/hunks";
import { ContinuityError } from "@agent-continuity/core/errors";
import { groupBy } from "@agent-continuity/core/group-by";
import { plural } from "@agent-continuity/core/packet/age";
import { MAIN_BRANCH } from "@agent-continuity/core/session/branch";
import { mainBranchId } from "@agent-continuity/core/session/session";
import type { Source } from "@agent-continuity/core/wire/edits";
import { decodeLeniently } from "@agent-continuity/home/text-file";
import { readTexts, whatCommitBrought } from "@agent-continuity/workspace/file-history";
import { Git } from "@agent-continuity/workspace/git";
import { findWorkTree, realPath } from "@agent-continuity/home/work-tree";
import type { Context } from "../context.ts";
import { shortId } from "../views/session.ts";
import { type Blame, type BlamedLine, blameFile } from "./blame.ts";

export interface BlameQuestion {
  /** `FILE`, `FILE:LINE` or `FILE:FIRST-LAST`. */
  target?: string | undefined;
  commit?: string | undefined;
  project?: string | undefined;
}

type OrNull<Fields> = { [Key in keyof Fields]: Fields[Key] | null };

/** Where nobody is known to have written it, all that tells of its writing is null. */
interface LineView extends Pick<BlamedLine, "path" | "line" | "text">, OrNull<Omit<Source, "title">> {
  commit: string | null;
  evidence: Hunk["evidence"] | null;
  /** The command that shows the edit in its conversation. */
  open: string | null;
  recorded_in: NonNullable<BlamedLine["recorded"]> | null;
}

export interface BlameReport extends Omit<Blame, "lines"> {
  project: string;
  lines: LineView[];
  sessions: { session_id: string; title: string; lines: number }[];
  commits: { commit: string; subject: string; session_ids: string[] }[];
}

type Place = Pick<Context, "home" | "cwd">;

const LINES = /^(.+):(\d{1,9})(?:[-,](\d{1,9}))?$/s;
const MAX_FILE_BYTES = 2 * 1024 * 1024;
const MAX_FILES = 200;

export async function blameReport(stores: Client[], place: Place, question: BlameQuestion): Promise<BlameReport> {
  const { file, first = 1, last } = parseTarget(place.cwd, question.target);
  const folder = file === undefined ? place.cwd : path.dirname(file);
  const isBelow = file?.startsWith(realPath(place.cwd) + path.sep);
  const root = findWorkTree(folder)?.root ?? (isBelow ? realPath(place.cwd) : folder);
  const project = question.project ?? projectAt(place.home, findWorkTree(folder) ? folder : root);
  const [git, name] = [new Git(root), file && path.relative(root, file)];

  let blame: Blame;
  if (question.commit !== undefined) blame = await blameCommit(stores, git, project, question.commit, name);
  else if (file && name) blame = await blameFile(stores, { git, project, path: name, text: readText(file) });
  else throw new ContinuityError("invalid_input", "Name a file, or a commit with --commit.");

  if (last !== undefined && question.commit === undefined && first > blame.lines.length) {
    throw new ContinuityError("invalid_input", `${name} has only ${plural(blame.lines.length, "line")}.`);
  }
  const lines = blame.lines.filter(({ line }) => line >= first && line <= (last ?? Infinity));
  return { project, ...blame, lines: lines.map(lineView), sessions: sessionsOf(lines), commits: commitsOf(lines) };
}

function parseTarget(cwd: string, target: string | undefined): { file?: string; first?: number; last?: number } {
  if (target === undefined) return {};
  const isFile = statSync(path.resolve(cwd, target), { throwIfNoEntry: false })?.isFile();
  const [, name = target, first, last = first] = (!isFile && LINES.exec(target)) || [];
  const file = realPath(path.resolve(cwd, name));
  if (first === undefined) return { file };
  if (Number(first) >= 1 && Number(last) >= Number(first)) return { file, first: Number(first), last: Number(last) };
  throw new ContinuityError("invalid_input", "Lines are counted from 1, and a range goes upwards, as in FILE:10-20.");
}

function readText(file: string): string {
  const entry = statSync(file, { throwIfNoEntry: false });
  if (!entry) throw new ContinuityError("not_found", `There is no file ${file}.`);
  if (!entry.isFile()) throw new ContinuityError("invalid_input", `${file} is not a file.`);
  if (entry.size > MAX_FILE_BYTES) throw new ContinuityError("limit_exceeded", `${file} is over the limit of 2 MiB.`);
  const text = decodeLeniently(readFileSync(file));
  if (text.includes("\0")) throw new ContinuityError("invalid_input", `${file} is not text, so it has no lines.`);
  return text;
}

/** The lines that a commit brought, in its text files or in those at `only`. */
async function blameCommit(stores: Client[], git: Git, project: string, commit: string, only?: string): Promise<Blame> {
  const { revision, commits, paths } = await whatCommitBrought(git, commit, only);
  if (paths.length > MAX_FILES) {
    throw new ContinuityError(
      "limit_exceeded",
      `${commit} changed ${paths.length} files, over the limit of ${MAX_FILES}.`,
      {
        hint: "Name one of its files or folders too.",
      },
    );
  }
  const blames: Blame[] = [];
  for (const name of paths) {
    const [text] = await readTexts(git, [`${revision}:${name}`]);
    if (!text || text.length > MAX_FILE_BYTES || text.includes("\0")) continue;
    blames.push(await blameFile(stores, { git, project, path: name, text, revision }));
  }
  return {
    lines: blames.flatMap(({ lines }) => lines.filter((line) => commits.includes(line.commit?.id ?? ""))),
    is_whole: blames.every(({ is_whole }) => is_whole),
    unindexed_events: blames.at(-1)?.unindexed_events ?? 0,
  };
}

function lineView({ commit, written, recorded, ...line }: BlamedLine): LineView {
  const { source, evidence = null } = written ?? {};
  return {
    ...line,
    commit: commit?.id ?? null,
    session_id: source?.session_id ?? null,
    branch_id: source?.branch_id ?? null,
    position: source?.position ?? null,
    user: source?.user ?? null,
    agent: source?.agent ?? null,
    at: source?.at ?? null,
    request: source?.request ?? null,
    request_position: source?.request_position ?? null,
    evidence,
    open: source ? openingCommand(source) : null,
    recorded_in: recorded ?? null,
  };
}

function openingCommand({ session_id, branch_id, position }: Source): string {
  const branch = branch_id === mainBranchId(session_id) ? MAIN_BRANCH : branch_id;
  return `agent-continuity expand ${shortId(session_id)} --branch ${branch} --at ${position}`;
}

function sessionsOf(lines: BlamedLine[]): BlameReport["sessions"] {
  const sources = lines.flatMap(({ written }) => written?.source ?? []);
  return groupBy(sources, ({ session_id }) => [session_id])
    .map((group) => ({ session_id: group[0].session_id, title: group[0].title, lines: group.length }))
    .sort((one, other) => other.lines - one.lines);
}

function commitsOf(lines: BlamedLine[]): BlameReport["commits"] {
  const committed = lines.flatMap(({ commit, written }) => (commit ? { ...commit, source: written?.source } : []));
  return groupBy(committed, ({ id }) => [id]).map((group) => ({
    commit: group[0].id,
    subject: group[0].subject,
    session_ids: [...new Set(group.flatMap(({ source }) => source?.session_id ?? []))],
  }));
}
