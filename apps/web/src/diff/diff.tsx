import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { VNode } from "preact";
import { useContext, useMemo, useState } from "preact/hooks";
import { Badge } from "../parts/badges.tsx";
import { counted, grouped } from "../parts/wording.ts";
import { FilePath } from "../text/file-path.tsx";
import { Marked, Marking } from "../text/marked.tsx";
import { changedWords, type Stretch } from "./changed-words.ts";
import { countLines, type FileDiff, type Hunk, type LineCounts } from "./file-diff.ts";

const LINES_AT_ONCE = 1000;
const ELEMENTS = { added: "ins", removed: "del", same: "span" } as const;
const CHANGES = { new: "New", deleted: "Deleted", written: "Whole file", mode: "Mode changed" };

export function Diff({ files }: { files: FileDiff[] }): VNode {
  return (
    <div class="diff">
      {files.map((file, index) => (
        <section key={index} class="diff-file">
          {file.path !== undefined && <FileHeading file={file} />}
          {file.hunks.length > 0 && <Hunks hunks={file.hunks} />}
        </section>
      ))}
    </div>
  );
}

export function FileHeading({ file }: { file: FileDiff }): VNode {
  const { path = "", renamedFrom, change, isBinary, hunks } = file;
  return (
    <header class="diff-heading">
      <FilePath path={path} />
      {renamedFrom !== undefined && <span class="muted">renamed from {forTerminal(renamedFrom)}</span>}
      {change && <Badge>{change === "written" && hunks.length === 0 ? "Deleted or empty" : CHANGES[change]}</Badge>}
      {isBinary && <Badge>Binary</Badge>}
      <DiffSize files={[file]} />
    </header>
  );
}

export function DiffSize({ files }: { files: FileDiff[] }): VNode {
  return <Counts counts={countLines(files)} />;
}

/** Claims no count of removed lines that is not known. */
export function Counts({ counts: { added, removed, mayRemoveMore } }: { counts: LineCounts }): VNode | null {
  if (added + removed === 0) return null;
  if (mayRemoveMore && removed === 0) return <span class="diff-size muted">{counted(added, "line")} written</span>;
  return (
    <span class="diff-size">
      <ins>+{grouped(added)}</ins> <del>{`−${grouped(removed)}${mayRemoveMore ? " or more" : ""}`}</del>
    </span>
  );
}

export function Hunks({ hunks }: { hunks: Hunk[] }): VNode {
  const marker = useContext(Marking);
  const [pages, setPages] = useState(1);
  const lastMarked = useMemo(
    () => (marker ? hunks.flatMap(({ lines }) => lines).findLastIndex(({ text }) => marker(text).length > 0) : 0),
    [hunks, marker],
  );
  let room = (pages + Math.floor(Math.max(lastMarked, 0) / LINES_AT_ONCE)) * LINES_AT_ONCE;
  const visible = hunks.flatMap((hunk) => {
    const lines = hunk.lines.slice(0, Math.max(room, 0));
    room -= hunk.lines.length;
    return lines.length > 0 ? { ...hunk, lines } : [];
  });
  return (
    <div class="hunks">
      {visible.map((hunk, index) => (
        <HunkLines key={index} hunk={hunk} />
      ))}
      {room < 0 && (
        <button class="link" onClick={() => setPages(pages + 1)}>
          Show more ({counted(-room, "line")} left)
        </button>
      )}
    </div>
  );
}

/** Numbers and signs are drawn by the style sheet, so that a copy holds only the code. */
function HunkLines({ hunk: { oldStart, newStart, heading, lines } }: { hunk: Hunk }): VNode {
  const words = useMemo(() => changedWords(lines), [lines[0], lines.length]);
  let [oldNumber, newNumber] = [oldStart, newStart];
  return (
    <pre class="hunk" data-numbered={newStart !== undefined}>
      {heading && <b>{`${heading}\n`}</b>}
      {lines.map((line, index) => {
        const { kind, text } = line;
        const stretches = words.get(line);
        const Line = ELEMENTS[kind];
        const number = kind === "removed" ? oldNumber : newNumber;
        if (oldNumber !== undefined && kind !== "added") oldNumber++;
        if (newNumber !== undefined && kind !== "removed") newNumber++;
        return (
          <Line key={index} data-line={number}>
            {stretches ? <Stretches stretches={stretches} /> : <Marked text={text} />}
            {"\n"}
          </Line>
        );
      })}
    </pre>
  );
}

function Stretches({ stretches }: { stretches: Stretch[] }): VNode {
  return (
    <>
      {stretches.map(({ text, isChanged }, index) => (
        <span key={index} data-changed={isChanged}>
          <Marked text={text} />
        </span>
      ))}
    </>
  );
}
