// House rules: imports point one way, and core is pure.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";

const USER_SIDE = ["core", "home", "client", "agents", "workspace"];
const MAY_IMPORT: Record<string, string[]> = {
  "packages/core": [],
  "packages/home": ["core"],
  "packages/snapshot": ["core"],
  "packages/store": ["core", "home"],
  "packages/worker": ["core", "home", "store"],
  "apps/api": ["core", "home", "store", "worker", "agents"],
  "packages/client": ["core", "home", "workspace", "snapshot"],
  "packages/agents": ["core", "home"],
  "packages/workspace": ["core", "home"],
  "packages/capture": USER_SIDE,
  "apps/cli": [...USER_SIDE, "capture"],
  "apps/web": ["core"],
};

const PURE_NODE_MODULES = ["node:crypto", "node:buffer", "node:path/posix", "node:util", "node:zlib"];
const IMPURE =
  /\bDate\.now\(|new Date\(\)|Math\.random\(|\brandom(?:Bytes|UUID|Int|Fill)|getRandomValues|\bprocess\.\w|\bperformance\.now|\bfetch\(|\bset(?:Timeout|Interval)\(|\bconsole\.\w+\(/;

interface Source {
  file: string;
  text: string;
}

function sourcesOf(room: string): Source[] {
  return readdirSync(installedPath(room), { recursive: true, encoding: "utf8" })
    .filter((name) => /^src\/.*\.tsx?$/.test(name) && !/\.test\.ts$|\/testing\//.test(name))
    .map((name) => ({ file: path.join(room, name), text: readFileSync(installedPath(room, name), "utf8") }));
}

function importsOf({ text }: Source): string[] {
  return text.match(/(?<=(?:\bfrom |^import |\bimport\()")[^"\n]+(?=")/gm) ?? [];
}

/** The imports that reach a room which `room` may not use, or that reach any other room by a relative path. */
function wrongImports(room: string, source: Source): string[] {
  return importsOf(source).filter((specifier) => {
    if (specifier.startsWith(".")) {
      const target = path.join(path.dirname(source.file), specifier);
      return !target.startsWith(`${room}/`) && /^(?:packages|apps|tests)\//.test(target);
    }
    const other = /^@agent-continuity\/(\w+)/.exec(specifier)?.[1];
    return other !== undefined && !MAY_IMPORT[room]!.includes(other);
  });
}

test("every room has a rule", () => {
  const rooms = ["packages", "apps"].flatMap((parent) =>
    readdirSync(installedPath(parent)).map((name) => `${parent}/${name}`),
  );
  expect(rooms.sort()).toEqual(Object.keys(MAY_IMPORT).sort());
});

test.each(Object.keys(MAY_IMPORT))("%s imports only from the rooms below it", (room) => {
  expect(sourcesOf(room).flatMap((source) => wrongImports(room, source).map((to) => `${source.file} → ${to}`))).toEqual(
    [],
  );
});

test("each room of capture imports only from those before it", () => {
  const rooms = ["", "ingest", "work", "live", "handoff", "setup"];
  const rankOf = (file: string) => rooms.indexOf(/^packages\/capture\/src\/(\w+)\//.exec(file)?.[1] ?? "");
  const wrong = sourcesOf("packages/capture").flatMap((source) => {
    const targets = importsOf(source).filter((to) => to.startsWith("."));
    const isWrong = (to: string) => rankOf(path.join(path.dirname(source.file), to)) > rankOf(source.file);
    return targets.filter(isWrong).map((to) => `${source.file} → ${to}`);
  });
  expect(wrong).toEqual([]);
});

test.each(Object.keys(MAY_IMPORT))("the imports of %s form no circle, not even for types", (room) => {
  const imports = new Map(
    sourcesOf(room).map((source) => [
      source.file,
      importsOf(source).map((to) => path.join(path.dirname(source.file), to)),
    ]),
  );
  const inCircles = [...imports].filter(([file, targets]) => {
    const reached = new Set(targets);
    for (const target of reached) for (const next of imports.get(target) ?? []) reached.add(next);
    return reached.has(file);
  });
  expect(inCircles.map(([file]) => file)).toEqual([]);
});

test("an import that points the wrong way is caught, however it is written", () => {
  const wrong = ["@agent-continuity/store/store", "../../../packages/store/src/store.ts", "@agent-continuity/api/app"];
  const text = `import type { A } from "${wrong[0]}";\nimport "${wrong[1]}";\nawait import("${wrong[2]}");\nimport "./b.ts";`;
  expect(wrongImports("apps/cli", { file: "apps/cli/src/a.ts", text })).toEqual(wrong);
});

test.each(["packages/core", "packages/snapshot"])("%s has no I/O, no clock and no randomness", (room) => {
  const sources = sourcesOf(room);
  const impurities = sources.flatMap((source) => {
    const modules = importsOf(source).filter((name) => name.startsWith("node:") && !PURE_NODE_MODULES.includes(name));
    const code = source.text.replaceAll(/\/\*.*?\*\/|^\s*\/\/[^\n]*/gms, "");
    return [...modules, ...(IMPURE.exec(code) ?? [])].map((found) => `${source.file}: ${found}`);
  });

  expect(sources.length).toBeGreaterThan(10);
  expect(impurities).toEqual([]);
});
