const { existsSync, readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { Script } = require("node:vm");

/** Runs the bundle of src/entries/<entry>.ts. A checkout installed with `--ignore-scripts` is built first. */
module.exports = function launch(entry) {
  const bundle = path.join(__dirname, "dist", `${entry}.cjs`);
  if (!existsSync(bundle)) build();
  return existsSync(`${bundle}.bytecode`) ? requireCompiled(bundle) : require(bundle);
};

/** Compiling is a fifth of a quick command's work. Another version of Node rejects the bytecode, and compiles as usual. */
function requireCompiled(bundle) {
  const script = compile(bundle, readFileSync(`${bundle}.bytecode`));
  const loaded = { exports: {} };
  script.runInThisContext()(loaded.exports, createRequire(bundle), loaded, bundle, path.dirname(bundle));
  return loaded.exports;
}

function compile(bundle, cachedData) {
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(bundle, "utf8")}\n})`;
  return new Script(source, { filename: bundle, cachedData });
}

module.exports.compile = compile;

function build() {
  const { spawnSync } = require("node:child_process");
  const root = path.join(__dirname, "../..");
  const { status } = spawnSync("npm", ["run", "--silent", "build"], { cwd: root, stdio: "ignore" });
  if (status === 0) return;
  const error = { code: "internal", message: "This copy is not built.", hint: `Run \`npm ci\` in ${root}.` };
  process.stderr.write(`${JSON.stringify({ error })}\n`);
  process.exit(1);
}
