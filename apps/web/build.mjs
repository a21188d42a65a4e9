// Builds the page into one file. The server allows its script and its style by their hashes, and nothing else.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { withoutAbilities } from "../../scripts/bundle.mjs";

const agents = await listedAgents();
const shown = agents.map(({ name, title, launcher }) => ({ name, title, canContinue: launcher !== undefined }));
const colourRules = agents
  .filter(({ colours }) => colours)
  .map(({ name, colours }) => `[data-agent="${name}"]{--agent:light-dark(${colours?.join()})}`);

const { outputFiles } = await build({
  entryPoints: ["src/main.tsx", "src/main.css"],
  outdir: "dist",
  write: false,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  define: { LISTED_AGENTS: JSON.stringify(shown) },
  logLevel: "warning",
});

/** @param {string} extension */
const built = (extension) => outputFiles.find(({ path }) => path.endsWith(extension))?.text;
const page = readFileSync("src/index.html", "utf8")
  .replace("</head>", () => `<style>${built(".css")}${colourRules.join("")}</style></head>`)
  .replace("</body>", () => `<script type="module">${built(".js")}</script></body>`);

mkdirSync("dist", { recursive: true });
writeFileSync("dist/index.html", page);

/**
 * The list is read here, since the agents' own code is for Node and has no place in a page.
 * @returns {Promise<import("@agent-continuity/agents/agent").Agent[]>}
 */
async function listedAgents() {
  const list = await build({
    entryPoints: ["@agent-continuity/agents/list"],
    write: false,
    bundle: true,
    platform: "node",
    format: "esm",
    plugins: [withoutAbilities],
  });
  return (await import(`data:text/javascript,${encodeURIComponent(list.outputFiles[0]?.text ?? "")}`)).agents;
}
