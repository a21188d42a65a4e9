// The manual, held to the product. package.test.ts runs the README's `npm start` and its install.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { installedPath } from "@agent-continuity/home/installation";
import { ClaudeConversation } from "@agent-continuity/tests/conversations";
import type { Product } from "@agent-continuity/tests/product";
import { describeWithPostgres } from "@agent-continuity/tests/services";
import { standInFor } from "@agent-continuity/tests/stand-in";
import { useTeamServer } from "@agent-continuity/tests/team";
import { useClones } from "@agent-continuity/workspace/testing/clones";
import { folderContents } from "@agent-continuity/workspace/testing/folder-contents";

const read = (page: string) => readFileSync(installedPath(page), "utf8");
const docs = readdirSync(installedPath("docs")).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CONTRIBUTING.md", ...docs.map((name) => `docs/${name}`)];

function commandsIn(page: string): string[] {
  const blocks = [...read(page).matchAll(/^```sh\n(.*?)^```/gms)].map(([, code]) => code!);
  return blocks.flatMap((code) => code.match(/^agent-continuity .*/gm) ?? []);
}

test("every link leads to a file and a heading that exist", () => {
  const anchorOf = (heading: string) =>
    heading
      .toLowerCase()
      .replace(/^#+ |[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? path.join(path.dirname(page), file) : page;
      const exists =
        existsSync(installedPath(target)) &&
        (!anchor ||
          read(target)
            .match(/^#+ .*/gm)!
            .map(anchorOf)
            .includes(anchor));
      return exists ? [] : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

test("the README lists every page", () => {
  expect(docs.filter((name) => !read("README.md").includes(`(docs/${name})`))).toEqual([]);
});

describeWithPostgres("the README's handoff", () => {
  const team = useTeamServer();
  const clones = useClones();

  function type(user: Product, line: string, agent: string, cwd: string): string {
    const { env } = standInFor(user, agent, cwd);
    const script = `echo 0 > "$STAND_IN_FOLDER/exit"\n${line}`;
    const PATH = `${installedPath("bin")}:${env.PATH}`;
    const { status, stderr } = spawnSync("bash", ["-c", script], {
      cwd,
      env: { ...user.env, ...env, PATH },
      encoding: "utf8",
    });
    if (status !== 0) throw new Error(`${line} exited with ${status}: ${stderr}`);
    const start = path.join(env.STAND_IN_FOLDER, "start.json");
    return existsSync(start) ? readFileSync(start, "utf8") : "";
  }

  test("runs as it is written", async () => {
    const [alice, bob] = [await team.member("alice"), await team.member("bob")];
    const { alice: hers, bob: his } = clones.team({ "cart.js": "one\n" });
    hers.write({ "cart.js": "two\n" });
    new ClaudeConversation(alice, hers.root).user("Add discount codes.").assistant("The parser is done.");
    const [carryOn, handOff, pickUp] = commandsIn("README.md");

    expect(type(alice, carryOn!, "codex", hers.root)).toContain("Add discount codes.");
    type(alice, handOff!, "codex", hers.root);
    expect(type(bob, pickUp!, "claude", his.root)).toContain("One test fails");
    expect(folderContents(his.root)).toEqual(folderContents(hers.root));
  });
});
