// The SDK as the packed package exports it: dist/sdk.mjs, and declarations that need nothing of this repository.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { bundle } from "../../scripts/bundle.mjs";

const OWN_IMPORT = /(?<=from |import\()"(\.[^"]*\.ts|@agent-continuity\/[^"]+)"/g;

/**
 * The module that an import names, as a path under packages/ without its extension.
 * @param {string} importer
 * @param {string} request
 */
function resolveModule(importer, request) {
  if (request.startsWith(".")) return path.join(path.dirname(importer), request.replace(/\.ts$/, ""));
  return request.replace(/^@agent-continuity\/([^/]+)\//, "$1/src/");
}

/**
 * Copies the declarations that the SDK reaches, with every import made relative.
 * @param {string} emitted
 */
function publishDeclarations(emitted) {
  const modules = new Set(["client/src/sdk"]);
  for (const module of modules) {
    const declarations = readFileSync(path.join(emitted, "packages", `${module}.d.ts`), "utf8");
    const linked = declarations.replace(OWN_IMPORT, (_, request) => {
      const imported = resolveModule(module, request);
      modules.add(imported);
      return `"./${path.relative(path.dirname(module), imported)}.mjs"`;
    });
    mkdirSync(path.dirname(`dist/types/${module}`), { recursive: true });
    writeFileSync(`dist/types/${module}.d.mts`, linked);
  }
  writeFileSync("dist/sdk.d.mts", 'export * from "./types/client/src/sdk.mjs";\n');
}

// zod stays outside, since the schemas in users' snapshot profiles must meet the same copy of it.
await bundle({ format: "esm", entryPoints: ["src/sdk.ts"], external: ["zod"] });

const emitted = mkdtempSync(path.join(tmpdir(), "sdk-types-"));
try {
  const compiler = path.resolve("../../node_modules/.bin/tsc");
  execFileSync(compiler, ["-p", "tsconfig.sdk.json", "--outDir", emitted], { stdio: "inherit" });
  rmSync("dist/types", { recursive: true, force: true });
  publishDeclarations(emitted);
} finally {
  rmSync(emitted, { recursive: true, force: true });
}
