const { existsSync } = require("node:fs");
const path = require("node:path");

/**
 * Runs the bundle of src/entries/<entry>.ts. A checkout installed with `--ignore-scripts` is built first.
 * @param {string} entry
 */
module.exports = function launch(entry) {
  const bundle = path.join(__dirname, "dist", `${entry}.cjs`);
  if (!existsSync(bundle)) build();
  return require(bundle);
};

function build() {
  const { spawnSync } = require("node:child_process");
  const root = path.join(__dirname, "../..");
  const { status } = spawnSync("npm", ["run", "--silent", "build"], { cwd: root, stdio: "ignore" });
  if (status === 0) return;
  const error = { code: "internal", message: "This copy is not built.", hint: `Run \`npm ci\` in ${root}.` };
  process.stderr.write(`${JSON.stringify({ error })}\n`);
  process.exit(1);
}
