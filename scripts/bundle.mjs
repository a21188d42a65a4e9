// The esbuild settings that every bundle shares.
import { build } from "esbuild";

const formats = {
  // CommonJS starts sooner, which matters for commands that agents run all day.
  cjs: {
    outExtension: { ".js": ".cjs" },
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
  },
  esm: {
    outExtension: { ".js": ".mjs" },
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
  },
};

/**
 * Bundles `entryPoints` for Node into the calling package's dist/.
 * @param {import("esbuild").BuildOptions & { format: "cjs" | "esm" }} options
 */
export function bundle({ format, ...options }) {
  return build({
    bundle: true,
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    outdir: "dist",
    logLevel: "warning",
    format,
    ...formats[format],
    ...options,
  });
}

/**
 * For a bundle that needs only the agents' names: leaves out what an agent loads on demand.
 * @type {import("esbuild").Plugin}
 */
export const withoutAbilities = {
  name: "without-abilities",
  setup(plugin) {
    plugin.onResolve({ filter: /^\./ }, ({ kind, importer }) =>
      kind === "dynamic-import" && /[\\/]agent\.ts$/.test(importer) ? { external: true } : undefined,
    );
  },
};
