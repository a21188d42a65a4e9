// The ways to get the product: a fresh clone, the packed tarball, and a git URL. Each runs the main job.
import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { installedPath } from "@agent-continuity/home/installation";
import { useProduct } from "@agent-continuity/tests/product";

const INSTALL_TIMEOUT_MS = 900_000;
const product = useProduct("embedded");
const source = path.join(product.root, "source");
const transcript = installedPath("examples/cart-fix.jsonl");

/** npm keeps the user's own settings and cache, and loses those of the `npm test` that we run under. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(?!config_(registry|cache|userconfig)$)|DATABASE_URL|AGENT_CONTINUITY)/.test(name),
    ),
  ),
  AGENT_CONTINUITY_HOME: product.home,
  npm_config_prefer_offline: "true",
  // The first test builds from nothing. The others need not pay for that again.
  TURBO_CACHE_DIR: path.join(product.root, "build-cache"),
};

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1 << 26 })).stdout;
}

async function expectMainJobFrom(prefix: string) {
  const command = path.join(prefix, "bin/agent-continuity");
  expect(await run(product.root, command, "resume", transcript, "--format", "text")).toMatch(/cart/i);
  await run(product.root, command, "daemon", "stop");
  rmSync(product.home, { recursive: true });
}

beforeAll(async () => {
  const ignored = /(?:^|\/)(?:node_modules|dist|\.git|\.turbo)$/;
  cpSync(installedPath(), source, {
    recursive: true,
    filter: (file) => !ignored.test(path.relative(installedPath(), file)),
  });
  await run(source, "git", "init", "--quiet");
  await run(source, "git", "add", "--all");
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await run(source, "git", ...author, "commit", "--no-gpg-sign", "-qm", "Copy");
});

test(
  "`npm start` sets a fresh clone up, takes a relative file, and prints only the packet",
  async () => {
    const output = await run(
      path.join(source, "examples"),
      "npm",
      "start",
      "--silent",
      "--",
      "resume",
      "cart-fix.jsonl",
    );

    expect(JSON.parse(output)).toMatchObject({
      session_id: expect.stringMatching(/^sess_/),
      recent: expect.any(Array),
    });
    await product.json(["daemon", "stop"]);
  },
  INSTALL_TIMEOUT_MS,
);

test(
  "the packed tarball installs, with every command and without sources or tests",
  async () => {
    const prefix = path.join(product.root, "from-tarball");
    const [{ filename, files }] = JSON.parse(
      await run(source, "npm", "pack", "--json", "--pack-destination", product.root),
    );
    await run(product.root, "npm", "install", "--global", "--prefix", prefix, `./${filename}`);

    expect(files.filter((file: { path: string }) => /(?<!\.d)\.ts$/.test(file.path))).toEqual([]);
    expect(readdirSync(path.join(prefix, "bin"))).toEqual(readdirSync(installedPath("bin")));
    await expectMainJobFrom(prefix);
  },
  INSTALL_TIMEOUT_MS,
);

test("a program beside the installed tarball gets the SDK's types, and they catch a mistake", async () => {
  const example = /```ts\n(.*?)```/s.exec(readFileSync(installedPath("docs/sdk.md"), "utf8"))![1];
  const mistake = "// @ts-expect-error\nawait client.resume({ session_id: 1 });\n";
  const program = product.write("from-tarball/lib/program.mts", example + mistake);
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];

  expect(await run(product.root, installedPath("node_modules/.bin/tsc"), ...options, program)).toBe("");
});

test(
  "a git URL installs, and needs nothing of its clone afterwards",
  async () => {
    const prefix = path.join(product.root, "from-git");
    await run(
      product.root,
      "npm",
      "install",
      "--global",
      "--install-links",
      "--prefix",
      prefix,
      `git+file://${source}`,
    );
    rmSync(source, { recursive: true });

    await expectMainJobFrom(prefix);
  },
  INSTALL_TIMEOUT_MS,
);
