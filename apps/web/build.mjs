// Builds the page into one file. The server allows its script and its style by their hashes, and nothing else.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: ["src/main.tsx", "src/main.css"],
  outdir: "dist",
  write: false,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  logLevel: "warning",
});

const built = (extension) => outputFiles.find(({ path }) => path.endsWith(extension)).text;
const page = readFileSync("src/index.html", "utf8")
  .replace("</head>", () => `<style>${built(".css")}</style></head>`)
  .replace("</body>", () => `<script type="module">${built(".js")}</script></body>`);

mkdirSync("dist", { recursive: true });
writeFileSync("dist/index.html", page);
