// Each file in src/entries/ becomes dist/<name>.cjs. Each source file that is loaded with `import()` becomes a bundle of
// its own in dist/lazy/, so that a command never parses code that it does not run.
import { copyFileSync, existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { bundle } from "../../scripts/bundle.mjs";

const root = path.resolve("../..");

/**
 * Leaves `import()` of our own sources out of a bundle, and notes each in `found` under its bundle's name.
 * @param {Map<string, string>} found
 * @param {string} lazyFolder
 * @returns {import("esbuild").Plugin}
 */
function splitAtImports(found, lazyFolder) {
  return {
    name: "split-at-imports",
    setup(build) {
      build.onResolve({ filter: /^(\.|@agent-continuity\/)/ }, async ({ kind, path: request, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        const { path: file } = await build.resolve(request, { kind: "import-statement", resolveDir });
        if (!file.endsWith(".ts")) return undefined;
        const name = path
          .relative(root, file)
          .replace(/^\w+\/|src\/|\.ts$/g, "")
          .replaceAll("/", ".");
        found.set(name, file);
        return { path: `${lazyFolder}/${name}.cjs`, external: true };
      });
    },
  };
}

/**
 * These take milliseconds to load, and most runs call nothing in them. Our sources get functions that load on first call.
 * @type {import("esbuild").Plugin}
 */
const deferSlowModules = {
  name: "defer-slow-modules",
  setup(build) {
    build.onResolve({ filter: /^node:(crypto|child_process)$/ }, ({ path: name, importer }) =>
      importer.endsWith(".ts") ? { path: name, namespace: "deferred" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "deferred" }, async ({ path: name }) => {
      const functions = Object.entries(await import(name)).filter(
        ([key, value]) => /^[a-z]/.test(key) && typeof value === "function",
      );
      const stubs = functions.map(([key]) => `export const ${key} = (...args) => require("${name}").${key}(...args);`);
      const whole = `export default /* @__PURE__ */ new Proxy({}, { get: (_, key) => require("${name}")[key] });`;
      return { contents: [...stubs, whole].join("\n") };
    });
  },
};

/** @type {Parameters<typeof bundle>[0]} */
const options = { format: "cjs", supported: { "dynamic-import": false }, minifySyntax: true, minifyWhitespace: true };
const lazy = new Map();
const built = new Set();

const entries = readdirSync("src/entries").filter((name) => !name.includes(".test."));
const entryPoints = entries.map((name) => `src/entries/${name}`);
await bundle({ ...options, entryPoints, plugins: [splitAtImports(lazy, "./lazy"), deferSlowModules] });

while (built.size < lazy.size) {
  const wave = [...lazy].filter(([name]) => !built.has(name));
  for (const [name] of wave) built.add(name);
  const plugins = [splitAtImports(lazy, "."), deferSlowModules];
  await bundle({ ...options, entryPoints: Object.fromEntries(wave), outdir: "dist/lazy", plugins });
}

// npm makes a command of each file in bin/, so a new agent's wrapper needs nothing but a copy under its name.
for (const agent of createRequire(import.meta.url)("./dist/wrapper.cjs").wrappedAgents) {
  const wrapper = path.join(root, "bin", `agent-continuity-${agent}`);
  if (!existsSync(wrapper)) copyFileSync(path.join(root, "bin/agent-continuity-run"), wrapper);
}
