import { execFileSync } from "node:child_process";
import { createHash, generateKeyPairSync } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { createRedactor } from "../redactor.ts";
import { hex, noise, privateKeyLines, TOKENS } from "../testing/made-up.ts";
import { whyCredential } from "./credential-file.ts";

const redactor = createRedactor();
const why = (path: string, content: string | Buffer, published?: string) =>
  whyCredential(
    { path, content: Buffer.from(content), published: published === undefined ? undefined : Buffer.from(published) },
    redactor,
  );
const SETTING = "DB_PASSWORD=madeUp9x7Qk2\n";

/** What a real program prints in a folder that holds these files. */
function made(script: string, files: Record<string, string | Buffer> = {}): Buffer {
  const cwd = mkdtempSync(join(tmpdir(), "credential-"));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
    }
    return execFileSync("sh", ["-ec", script], { cwd, stdio: "pipe" });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
const zipOf = (files: Record<string, string | Buffer>) =>
  made("git init -q; git add -Af; git archive --format=zip $(git write-tree)", files);

test.each([
  ".env",
  "api/.env.production",
  "prod.env",
  ".ENV.local.bak",
  ".pgpass",
  ".pgpass copy",
  "config/master.key",
  "config/credentials/production.key",
  "android/release.keystore",
  "home/.kube/config",
  "id_ed25519_work",
  "infra/terraform.tfstate.backup",
])("%s is a credential by its name", (path) => {
  expect(why(path, "anything")).toMatch(/by its name$/);
});

test.each([
  [".env.example", "DB_PASSWORD=swordfish\nAPI_KEY=your-key-here"],
  [".env.local.sample", "DATABASE_URL=postgres://shop:shop@localhost/shop"],
  [".env", ""],
  ["src/.env.d.ts", "declare const port: number;"],
  ["id_ed25519.pub", `ssh-ed25519 ${noise(68)} ann@laptop`],
  ["config/credentials.yml.enc", noise(400)],
  ["compose.yaml", "environment:\n  POSTGRES_PASSWORD: postgres\n  URL: postgres://app:password@db/shop"],
  ["src/login.test.ts", 'login({ password: "hunter2!", token: "expired-token-for-user-42" })'],
  ["tests/test_s3.py", `KEY = "${["AKIA", "IOSFODNN7", "EXAMPLE"].join("")}"`],
  ["README.md", "Run `export DB_PASSWORD=s3cr3t`."],
  ["locales/fr.json", '{"password": "mot de passe"}'],
  ["package-lock.json", `"node_modules/js-tokens": { "integrity": "sha512-${noise(86)}==" }`],
  ["src/secrets.ts", "export const apiKey = process.env.API_KEY;"],
])("%s travels", (path, content) => {
  expect(why(path, content)).toBeNull();
});

test.each([
  ["settings.py", 'DEBUG = True\nPASSWORD = "Tr0ub4dor&3"', "holds a secret on line 2 (password)"],
  ["NOTES.md", "The staging password is hunter2", "holds a secret on line 1 (password)"],
  ["api.test.ts", `const apiKey = "${noise(32)}"`, "holds a secret on line 1 (secret)"],
  [".env.example", `GITHUB=${TOKENS["github-token"]}`, "holds a secret on line 1 (github-token)"],
  ["tests/server.pem", privateKeyLines().join("\n"), "holds a secret on line 1 (private-key)"],
  ["jwt.key", `${hex(64)}\n`, "is one bare value, under the name of a secret"],
  ["secrets/db", "Tr0ub4dor&3\n", "is one bare value, under the name of a secret"],
  [`${TOKENS["github-token"]}.txt`, "x", "has a secret in its name"],
])("%s is held back for what it holds", (path, content, reason) => {
  expect(why(path, content)).toBe(reason);
});

test("UTF-16 is read in either byte order", () => {
  const text = Buffer.from(`\ufeff${SETTING}`, "utf16le");
  expect([why("notes", text), why("notes", text.swap16())]).toEqual(
    Array(2).fill("holds a secret on line 1 (password)"),
  );
});

test("a binary file is judged by the text in it, and noise spells no password", () => {
  const bytes = createHash("shake256", { outputLength: 2 ** 20 })
    .update("noise")
    .digest();
  const around = (text: string) => Buffer.concat([bytes, Buffer.from(`\0${text}\0`), bytes]);
  expect(why("demo.mp4", around("_pw=x7#q!z"))).toBeNull();
  expect(why("app.db", around(SETTING))).toBe("holds a secret (password)");
});

test("in a file that readers already have, only a new secret counts", () => {
  expect(why(".env.development", `${SETTING}PORT=2`, `${SETTING}PORT=1`)).toBeNull();
  expect(why(".env.development", `${SETTING}API_KEY=${noise(32)}`, SETTING)).toMatch(/line 2/);
  expect(why("master.key", hex(32), hex(34))).toMatch(/by its name/);
});

test("private keys are known in every binary form, and public ones and certificates travel", () => {
  const rsa = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const ec = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const ed = generateKeyPairSync("ed25519");
  const files = { "k.pem": ec.privateKey.export({ type: "pkcs8", format: "pem" }) };
  const certify = "openssl req -x509 -key k.pem -subj /CN=made-up -out c.pem";
  const secret = [
    ...[rsa, ec, ed].map(({ privateKey }) => privateKey.export({ type: "pkcs8", format: "der" })),
    rsa.privateKey.export({ type: "pkcs1", format: "der" }),
    ec.privateKey.export({ type: "sec1", format: "der" }),
    ec.privateKey.export({ type: "pkcs8", format: "der", cipher: "aes-128-cbc", passphrase: "made-up" }),
    made(`${certify}; openssl pkcs12 -export -inkey k.pem -in c.pem -passout pass:`, files),
    Buffer.from("feedfeed000000020000000100000001", "hex"),
  ];
  const open = [
    ...[rsa, ec, ed].map(({ publicKey }) => publicKey.export({ type: "spki", format: "der" })),
    rsa.publicKey.export({ type: "pkcs1", format: "der" }),
    made(`${certify}; cat c.pem`, files),
    made(`${certify}; openssl x509 -in c.pem -outform DER`, files),
    Buffer.from("feedfeed000000020000000100000002", "hex"),
  ];
  expect(secret.map((content) => why("data.bin", content))).toEqual(
    secret.map(() => expect.stringMatching(/^is an? /)),
  );
  expect(open.map((content) => why("data.bin", content))).toEqual(open.map(() => null));
});

describe("archives", () => {
  const deep = `${"folder/".repeat(20)}.pgpass`;

  test("are judged by what they pack", () => {
    expect(why("backup.gz", gzipSync(SETTING))).toBe('packs "backup", which holds a secret on line 1 (password)');
    expect(why("b.gz", made("gzip -c .env", { ".env": "A=1" }))).toMatch(/^packs ".env"/);
    for (const format of ["gnu", "pax", "ustar"]) {
      expect(why("b.tgz", made(`tar --format=${format} -cz folder`, { [deep]: "x" }))).toContain(deep);
    }
    expect(why("b.zip", zipOf({ "a.txt": "a", "in.zip": zipOf({ notes: SETTING.repeat(50) }) }))).toMatch(
      /^packs "in.zip", which packs "notes", which holds/,
    );
    expect(why("b.zip", zipOf({ "a.txt": "a".repeat(500), "b/c.txt": "c" }))).toBeNull();
    expect(why("b.tgz", made("tar -cz a.txt", { "a.txt": "a" }))).toBeNull();
  });

  test("are held back when they cannot be searched", () => {
    const bomb = Buffer.concat(Array(65).fill(gzipSync(Buffer.alloc(2 ** 20))));
    const nested = [1, 2, 3, 4, 5].reduce((content) => gzipSync(content), Buffer.from("a"));
    expect(why("b.gz", bomb)).toMatch(/unpacks to too much$/);
    expect(why("b.gz", nested)).toMatch(/nested too deeply$/);
    expect(why("b.xz", Buffer.from("fd377a585a000004", "hex"))).toMatch(/packed with xz$/);
  });

  test("never throw, however they are damaged", () => {
    const whole = fc.constantFrom(zipOf({ a: "a".repeat(99) }), made("tar -c a", { a: "a" }), gzipSync("a"));
    const isJudged = fc.property(whole, fc.nat(600), fc.nat(255), fc.nat(2000), (archive, at, byte, length) => {
      const damaged = Buffer.from(archive);
      damaged[at % damaged.length] = byte;
      expect(why("b", damaged.subarray(0, length)) ?? "is an archive").toMatch(/^is an archive/);
    });
    fc.assert(isJudged, { seed: 3, numRuns: 500 });
  });
});
