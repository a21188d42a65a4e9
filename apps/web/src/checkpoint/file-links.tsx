import type { Items } from "@agent-continuity/core/packet/items";
import type { Output } from "@agent-continuity/core/wire/contract";
import type { VNode } from "preact";
import { Folded } from "../parts/folded.tsx";
import { hrefOf, type Place } from "../routing/place.ts";
import { useScope } from "../session/scope.ts";
import { FilePath } from "../text/file-path.tsx";

interface Props {
  files: Items["files_changed" | "files_renamed"][];
  edited: Output<"getCheckpoint">["edited_files"];
}

/** Each leads to its diff, or else to its latest edit, or else to wherever it is mentioned. */
export function FileLinks({ files, edited }: Props): VNode {
  const { place, line, work } = useScope();
  const placeOf = (path: string): Place => {
    const here = { ...place, branch: line.branch };
    const editedAt = edited.find((file) => file.path === path)?.position;
    const isRecorded = work?.changed_files.includes(path) && (editedAt ?? 0) < work.position;
    if (isRecorded) return { ...here, panel: "work", work: undefined, file: path };
    return editedAt ? { ...here, at: editedAt, panel: undefined } : { view: "search", q: path };
  };
  return (
    <Folded>
      <ul class="paths">
        {files.map((file, index) => (
          <li key={index}>
            <a href={hrefOf(placeOf(typeof file === "string" ? file : file.to))}>
              {typeof file === "string" ? (
                <FilePath path={file} />
              ) : (
                <>
                  <FilePath path={file.from} /> → <FilePath path={file.to} />
                </>
              )}
            </a>
          </li>
        ))}
      </ul>
    </Folded>
  );
}
