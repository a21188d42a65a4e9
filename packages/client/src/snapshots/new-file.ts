import { ContinuityError } from "@agent-continuity/core/errors";
import { writeDurably } from "@agent-continuity/home/durable-write";

/** Writes a snapshot's bytes to a private file that does not exist yet. */
export function writeNewFile(file: string, bytes: Uint8Array): void {
  try {
    writeDurably(file, bytes, { overwrite: false });
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === undefined) throw cause;
    if (code === "EEXIST") {
      throw new ContinuityError("conflict", `${file} exists, and a snapshot never overwrites a file.`, {
        hint: "Choose another name, or remove the file first.",
      });
    }
    throw new ContinuityError("invalid_input", `${file} cannot be written (${code}).`, {
      hint: "Check that its folder exists, is writable and has room.",
      cause,
    });
  }
}
