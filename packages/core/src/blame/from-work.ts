// Recorded work also holds what people typed between turns and during them. So a line that is new in it is a
// command's only if the command accounts for its text.
import type { PastCommand, PastEdit, PastVersion } from "../wire/edits.ts";
import { alreadyIn, asWholeFile, changesIn, diffRows, type Hunk, type Row } from "./hunks.ts";
import { closesSomething, essenceOf, hasWords, splitLines } from "./lines.ts";
import { mentionsFile } from "./mentions.ts";

const WORD = /[\p{L}\p{N}_]+/gu;
const ESCAPE = /\\[nt]|\\(?=["'`$/\\])/g;
const MAX_PAIRED_LINES = 200;

/** A version from recorded work, with the texts that git has filled in. */
export type RecordedVersion = PastVersion & Record<"before" | "after" | "base", string>;

/** `edits` are those of the same file, whose lines a later command may quote. */
export function hunksOfWork({ path, before, after, commands }: RecordedVersion, edits: readonly PastEdit[]): Hunk[] {
  if (commands.length === 0) return [];
  const rows = diffRows(splitLines(before), splitLines(after));
  return commands.flatMap((command): Hunk[] => {
    const { session_id, position } = command.source;
    const earlier = edits.filter(({ source }) => source.session_id === session_id && source.position < position);
    const seen = [...command.seen, ...earlier.filter((edit) => edit.before === undefined).map((edit) => edit.after)];
    const spelled = mentionsFile(command.text, path) ? spelledOut(rows, { ...command, seen }) : [];
    const own = command.generates ? new Set(rows.keys()) : new Set([...spelled, ...substituted(rows, command)]);
    const explained = rows.flatMap((row, index): Row[] => {
      if (own.has(index)) return [row];
      return row.mark === "removed" ? [] : [{ ...row, mark: "kept" }];
    });
    return own.size > 0 ? [{ source: command.source, evidence: "recorded_work", rows: asWholeFile(explained) }] : [];
  });
}

/** New lines that stand in the command. One that the agent had seen in the file is there only to mark a place. */
function spelledOut(rows: Row[], { text, seen }: PastCommand): number[] {
  const plain = (given: string) => essenceOf(given.replace(ESCAPE, ""));
  const command = plain(text);
  const wasSeen = alreadyIn(seen, rows);
  const changes = changesIn(rows).map((change) => change.filter((index) => rows[index]?.mark === "added"));
  const textAt = (indexes: number[]) => indexes.map((index) => plain(rows[index]?.essence ?? "")).join("");
  const allNew = changes.map(textAt).join("\n");
  const allOld = textAt([...rows.keys()].filter((index) => rows[index]?.mark !== "added"));

  const stretches: number[][] = [];
  for (const change of changes) {
    let stretch: number[] = [];
    stretches.push(stretch);
    for (const index of change) {
      const row = rows[index];
      const isOld = !row || wasSeen.has(row);
      if (isOld || !command.includes(textAt([...stretch, index]))) stretches.push((stretch = []));
      // A `}` after someone else's line is theirs.
      const closesTheirs = row && closesSomething(row) && stretch.length === 0 && index !== change[0];
      if (!isOld && !closesTheirs) stretch.push(index);
    }
  }
  // Text that the file had may be there to mark a place. Text that it gained more often was typed by someone too.
  const isOwn = (written: string) =>
    hasWords(written) && !allOld.includes(written) && allNew.split(written).length <= command.split(written).length;
  return stretches.filter((stretch) => isOwn(textAt(stretch))).flat();
}

/** Changed lines in which the command has every word that went, and every word that came. */
function substituted(rows: Row[], { text }: PastCommand): number[] {
  const inCommand = new Set(text.replace(/\\\w/g, " ").match(WORD));
  const wordsAt = (index: number) => rows[index]?.text.match(WORD) ?? [];
  const isSubstitution = (old: string[], now: string[]) => {
    const pairs = now.flatMap((word, index) => (word === old[index] ? [] : [[old[index] ?? "", word]]));
    const keepsSome = pairs.length < now.length;
    return (
      old.length === now.length && pairs.length > 0 && keepsSome && pairs.flat().every((word) => inCommand.has(word))
    );
  };
  return changesIn(rows).flatMap((change) => {
    const marked = (mark: Row["mark"]) =>
      change.filter((index) => rows[index]?.mark === mark).slice(0, MAX_PAIRED_LINES);
    const removed = new Map(marked("removed").map((index) => [index, wordsAt(index)]));
    return marked("added").flatMap((index) => {
      const now = wordsAt(index);
      const [former] = [...removed].find(([, old]) => isSubstitution(old, now)) ?? [];
      return former !== undefined && removed.delete(former) ? [former, index] : [];
    });
  });
}
