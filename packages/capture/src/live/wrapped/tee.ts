import type { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";

/** How long output may pause, once its command has exited, before what holds the pipe open is taken for a daemon. */
const LINGER_MS = 1000;

/** Copies `output` to standard output byte for byte. `record` gets its text first: what was seen is never lost. */
export async function tee(output: Readable, exited: Promise<unknown>, record: (text: string) => void): Promise<void> {
  const decoder = new StringDecoder("utf8");
  output.on("data", (chunk: Buffer) => record(decoder.write(chunk)));
  output.pipe(process.stdout, { end: false });
  // When our own reader goes, as `head` does, the command finds its pipe closed too.
  process.stdout.on("error", () => output.destroy());

  const closed = new Promise((resolve) => output.on("close", resolve));
  await exited;
  const linger = setTimeout(() => (output.isPaused() ? linger.refresh() : output.destroy()), LINGER_MS);
  output.on("data", () => linger.refresh());
  await closed;
  clearTimeout(linger);
  record(decoder.end());
}
