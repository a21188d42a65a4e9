import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { FileDiff } from "@agent-continuity/core/wire/work-diff";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useQuery } from "../api/use-query.ts";
import { FileHeading, Hunks } from "../diff/diff.tsx";
import { parseDiff } from "../diff/unified.ts";
import { Icon } from "../parts/icon.tsx";
import { Loaded } from "../parts/states.tsx";
import { counted, grouped } from "../parts/wording.ts";

type LoadFile = (path: string, signal: AbortSignal) => Promise<FileDiff[]>;

interface Props {
  files: FileDiff[];
  /** The path to unfold and scroll to. */
  chosen?: string;
  /** For a file that the first answer had no room for. */
  load?: LoadFile;
}

const FILES_AT_ONCE = 200;
/** A change of up to this many lines is shown unfolded. */
const UNFOLDED_LINES = 400;
const CHANGES = { added: "new", deleted: "deleted", modified: undefined, renamed: undefined } as const;
const CAVEATS: Record<NonNullable<FileDiff["caveat"]>, string> = {
  binary: "This file is binary, or is not in UTF-8.",
  too_large: "This file is too large to compare here.",
  not_loaded: "There are too many changes to compare this file too.",
  not_stored: "Its content is not stored here.",
  no_earlier_version: "Its earlier version is not stored here, so this is the whole file as it is now.",
  included: "It was sent by name and may be a credential, so it is not shown.",
};

export function FileDiffs({ files, chosen, load }: Props): VNode {
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  const shown = files.filter(({ path }, index) => index < limit || path === chosen);
  const isShort = files.reduce((sum, { patch }) => sum + (patch?.split("\n").length ?? 0), 0) <= UNFOLDED_LINES;
  return (
    <div class="diff">
      {shown.map((file) => (
        <File key={file.path} {...{ file, load }} isChosen={file.path === chosen} unfolded={isShort && !!file.patch} />
      ))}
      {files.length > shown.length && (
        <button class="link" onClick={() => setLimit(limit + FILES_AT_ONCE)}>
          Show more ({counted(files.length - shown.length, "file")} left)
        </button>
      )}
    </div>
  );
}

/** Says "or more" where some file was not compared. */
export function TotalSize({ files }: { files: FileDiff[] }): VNode {
  const sumOf = (field: "added" | "removed") => grouped(files.reduce((sum, file) => sum + file[field], 0));
  return (
    <span class="diff-size">
      <ins>+{sumOf("added")}</ins> <del>−{sumOf("removed")}</del>
      {files.some(({ caveat }) => caveat && caveat !== "binary") && " or more"}
    </span>
  );
}

function File(props: { file: FileDiff; load?: LoadFile; isChosen: boolean; unfolded: boolean }): VNode {
  const { file, load, isChosen } = props;
  const [isOpen, setOpen] = useState(props.unfolded);
  const element = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (!isChosen) return;
    setOpen(true);
    element.current?.scrollIntoView({ block: "start" });
  }, [isChosen]);
  const { path, from: renamedFrom, kind, caveat } = file;
  const change = kind === "modified" && !file.patch && !caveat ? ("mode" as const) : CHANGES[kind];
  const heading = { path, renamedFrom, change, isBinary: caveat === "binary", hunks: useHunks(file) };
  return (
    <details class="diff-file" ref={element} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        <FileHeading file={heading} />
      </summary>
      {isOpen && (caveat === "not_loaded" && load ? <LateContent path={path} load={load} /> : <Content file={file} />)}
    </details>
  );
}

function LateContent({ path, load }: { path: string; load: LoadFile }): VNode {
  const query = useQuery((signal) => load(path, signal), [path]);
  return <Loaded query={query}>{([file]) => file && <Content file={file} />}</Loaded>;
}

function Content({ file }: { file: FileDiff }): VNode {
  const hunks = useHunks(file);
  const remark = remarkOn(file);
  return (
    <div>
      {remark && <p class="diff-remark muted small">{remark}</p>}
      {hunks.length > 0 && <Hunks hunks={hunks} />}
    </div>
  );
}

function remarkOn({ kind, patch, caveat }: FileDiff): string | undefined {
  if (kind === "deleted" && caveat === "not_stored")
    return "Only the name of a deleted file is sent. Git has what it held.";
  if (caveat) return CAVEATS[caveat];
  return patch ? undefined : "No line has changed.";
}

function useHunks({ patch }: FileDiff) {
  return useMemo(() => parseDiff(forTerminal(patch ?? "")).flatMap(({ hunks }) => hunks), [patch]);
}
