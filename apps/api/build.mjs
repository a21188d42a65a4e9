import { readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { bundle, withoutAbilities } from "../../scripts/bundle.mjs";

/**
 * The tokenizer's 200,000 tokens are an array in source code, which V8 reads far more slowly than JSON.
 * @type {import("esbuild").Plugin}
 */
const tokensAsJson = {
  name: "tokens-as-json",
  setup(build) {
    build.onLoad({ filter: /[\\/]bpeRanks[\\/]\w+\.js$/ }, async (file) => {
      const { default: tokens } = await import(pathToFileURL(file.path).href);
      return { contents: `export default JSON.parse(${JSON.stringify(JSON.stringify(tokens))})` };
    });
  },
};

const { metafile } = await bundle({
  format: "esm",
  entryPoints: { server: "src/main.ts", postgres: "src/daemon/postgres-main.ts" },
  // In pieces, so that the daemon never loads the queue's code, and takes its lock before it loads anything large.
  splitting: true,
  chunkNames: "parts/[name]-[hash]",
  // PGlite finds its WebAssembly beside its own files. The others are optional and unused.
  external: ["@electric-sql/pglite", "pg-native", "msgpackr-extract"],
  plugins: [withoutAbilities, tokensAsJson],
  // Node 20 has no `navigator`, and pg would then load all of `fetch` to learn whether it runs at Cloudflare.
  define: { navigator: JSON.stringify({ userAgent: "Node.js" }) },
  minifyWhitespace: true,
  metafile: true,
});

for (const name of readdirSync("dist/parts")) {
  const file = path.posix.join("dist/parts", name);
  if (!(file in (metafile?.outputs ?? {}))) rmSync(file);
}

// The way in for the command line, whose bundles can only `require`.
writeFileSync("dist/server.cjs", 'module.exports = import("./server.mjs");\n');
