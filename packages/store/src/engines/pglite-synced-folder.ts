import fs from "node:fs";
import { NodeFS } from "@electric-sql/pglite/nodefs";

interface EmscriptenNodeFs {
  stream_ops: { fsync?(stream: { nfd: number }): number };
  tryFSOperation(operation: () => void): void;
}

/** PGlite's own file system ignores fsync. This reaches into its internals, which is why its version is pinned. */
export class SyncedFolder extends NodeFS {
  override async init(...parameters: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...parameters);
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addFsync] } };
  }
}

function addFsync(module: object): void {
  const files = (module as { NODEFS: EmscriptenNodeFs }).NODEFS;
  files.stream_ops.fsync = (stream) => {
    files.tryFSOperation(() => fs.fsyncSync(stream.nfd));
    return 0;
  };
}
