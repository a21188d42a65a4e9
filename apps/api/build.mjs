import { readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { bundle, withoutAbilities } from "../../scripts/bundle.mjs";

const { metafile } = await bundle({
  format: "esm",
  entryPoints: { server: "src/main.ts", postgres: "src/daemon/postgres-main.ts" },
  // In pieces, so that the daemon never loads the queue's code, and takes its lock before it loads anything large.
  splitting: true,
  chunkNames: "parts/[name]-[hash]",
  // PGlite finds its WebAssembly beside its own files. The others are optional and unused.
  external: ["@electric-sql/pglite", "pg-native", "msgpackr-extract"],
  plugins: [withoutAbilities],
  metafile: true,
});

for (const name of readdirSync("dist/parts")) {
  const file = path.posix.join("dist/parts", name);
  if (!(file in (metafile?.outputs ?? {}))) rmSync(file);
}

// The way in for the command line, whose bundles can only `require`.
writeFileSync("dist/server.cjs", 'module.exports = import("./server.mjs");\n');
