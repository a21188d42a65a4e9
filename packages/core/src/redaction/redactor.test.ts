import fc from "fast-check";
import { createRedactor } from "./redactor.ts";
import { hex, noise, privateKeyLines, TOKENS } from "./testing/made-up.ts";
import { LOOK_ALIKES, SHAPES } from "./testing/tool-output.ts";

const redactor = createRedactor();
const KEY = noise(40);
const PASSWORD = "c0rrect-h0rse";

/** Each text with `§` where the secret goes. */
const IN_CONTEXT: [template: string, secret: string][] = [
  ["postgres://app:§@db.internal:5432/shop", PASSWORD],
  ["redis://:§@cache", "p@ss#word"],
  ["https://ci:§@example.com/repo.git", "ab/cd+efgh="],
  ["https://§@example.com/repo.git", hex(40)],
  ["https://example.com/a?page=2&access_token=§&x=1", KEY],
  ["https://example.com/a?sv=1&sig=§", KEY],
  ['curl -s -u admin:§ "https://example.com"', PASSWORD],
  ["Authorization: Bearer §", KEY],
  ["-H 'authorization: Basic §'", "dXNlcjpwYXNz"],
  ['{"Authorization": "token §"}', hex(40)],
  ["Authorization: Bearer §", "my-secret-words"],
  ["api_key: §", "supersecretvalue"],
  ["X-Api-Key: §", hex(32)],
  ["Cookie: theme=dark; sid=§; lang=en", KEY],
  ["DB_PASSWORD=§", "swordfish"],
  ["DB_PASSWORD=§", "Tr0ub4dor&3;(x)"],
  ["DB_PASSWORD=§", "correct.horse"],
  ['export SMTP_PASS="§"', "two words"],
  ["PGPASSWORD=§ psql", "swordfish"],
  ["AWS_SECRET_ACCESS_KEY=§\r\nREGION=eu", `${noise(20)}/${noise(19)}`],
  ["aws_secret_access_key = §", KEY],
  ["STRIPE_KEY = '§'", KEY],
  ["SECRET_KEY_BASE=§", hex(64)],
  ["API_TOKEN=§", "plainwords"],
  ["  POSTGRES_PASSWORD: §", "swordfish"],
  ["  password: §", "hunter2"],
  ["spring.datasource.password=§", "swordfish"],
  ["host=db password=§ dbname=shop", "swordfish"],
  ["Server=db;User Id=sa;Password=§;", "Swordfish"],
  ['const apiKey = "§";', hex(32)],
  ['{"client_secret": "§"}', "3f2b8c1e-9d4a-4c6b-8e2f-1a7b5c9d0e3f"],
  ['Password: "§",', "swordfish"],
  ["//registry.example.com/:_authToken=§", KEY],
  ["mysql --password=§ shop", PASSWORD],
  ["deploy --token § --yes", KEY],
  ["mysql -u root -p§ shop", "swordfish"],
  ["mysqldump -p'§' shop", PASSWORD],
  ["sshpass -p § ssh -p 2222 host", PASSWORD],
  ["docker login -u ci -p § registry.example.com", PASSWORD],
  ["redis-cli -h cache -a § ping", PASSWORD],
  ["app:§@tcp(db:3306)/shop", PASSWORD],
  ["CREATE USER app WITH PASSWORD '§';", "swordfish"],
  ["ALTER USER app IDENTIFIED BY '§';", "swordfish"],
  ["<password>§</password>", "swordfish"],
  ['<add key="ApiKey" value="§"/>', KEY],
  ["- name: DB_PASSWORD\n  value: §", "swordfish"],
  ['{"name": "API_TOKEN", "value": "§"}', KEY],
  ["ENV API_KEY §", KEY],
  ["define('DB_PASSWORD', '§');", PASSWORD],
  ["machine example.com login ann password §", PASSWORD],
  ['const password: string = "§";', "swordfish"],
  ["My password is §.", "hunter2"],
  ["API key: §", KEY],
  ["数据库密码是 §，别外传", PASSWORD],
  ["API_KEY_OPENAI=§", KEY],
  ["GITHUB_PAT=§", KEY],
  ["DB_PW=§", "swordfish"],
  ["client-key-data: §", KEY],
];

const ORDINARY = [
  `commit ${hex(40)}, image sha256:${hex(64)}`,
  "id 3f2b8c1e-9d4a-4c6b-8e2f-1a7b5c9d0e3f",
  `"integrity": "sha512-${noise(86)}=="`,
  `sess_${hex(32)} art_${hex(32)} contact_${hex(32)}`,
  `CACHE_KEY=${hex(40)} next_page_token: "${noise(30)}" "key": "${hex(32)}"`,
  "const token = await getToken(user); const apiKey = process.env.API_KEY;",
  "password: string; secret?: Uint8Array; token: Token<T>; privateKey: Ed25519PrivateKey",
  "connect(user=user, password=password, api_key=settings.API_KEY, token=token2)",
  'if (password === "") return; if token == other2value:',
  'max_tokens=4096 MAX_TOKEN=200000 tokenizer="o200k_base" token: "IDENTIFIER"',
  'API_KEY=$API_KEY TOKEN="${TOKEN}" PASSWORD=<password> SECRET=your-secret-here DB_PASSWORD=',
  'API_KEY=os.environ["K"] TOKEN=$(gh auth token) PRIVATE_KEY=./certs/dev.pem PWD=/home/ann',
  "password: ${{ secrets.DB_PASSWORD }}",
  '{"password": "Enter your password"}',
  "Authorization: Bearer ${token}, the bearer of news, Bearer authentication",
  "https://example.com:8080/@ann, ssh://git@example.com:22/a, postgres://app:${PASSWORD}@db",
  "the task-0123456789abcdefghijk uses sk-spinner-double-bounce-large",
  'const token = `act_${bytes.toString("hex")}`; const LOCK_KEY = 0x42554c4c;',
  "initdb --auth=scram-sha-256 redis://:password@host",
  "docker run --name mysql -p3306:3306 image; mysql -u root -p shop && mkdir -pv out; find /var/mysql -print",
  "The password is required, the password is base64 encoded, and the token is 32-byte. 密码是必填的",
  `TOKEN_LIMIT=200000 TOKEN_TYPE=opaque SECRET_NAME=prod-db-2 TOKEN_ID=${hex(32)} fix auth ${hex(40)}`,
  "password = base64.b16encode(raw); private_key: ed25519.Ed25519PrivateKey, authorization = base64.decode(a)",
  "getpass(prompt='Password: ', stream=None, echo='*'); typeof this.password === 'function'",
  "const BARE_KEY = /^[a-z0-9-_]+$/i; const nextToken = match2![1]; type Password = AuthMD5Password;",
  '<input name="password" value={password} /> <token>IDENTIFIER</token> need("DB_PASSWORD", "DB_USER")',
  'LS32_PAT = "(?:{hex}:{hex}|{ipv4})"',
  "--- PASS: TestHTTP2RequestContext (0.00s)",
  `if (pem.startsWith("${privateKeyLines()[0]}")) strip("${privateKeyLines()[4]}");`,
];

describe("text", () => {
  test.each(Object.entries(TOKENS))("a %s is replaced wherever it stands", (kind, token) => {
    for (const template of ["§", "Use §.", '"§"', "line\\n§\\n", "\x1b[1m§\x1b[0m", "k%3D§", "密钥§。"]) {
      expect(redactor.text(template.replace("§", token))).toBe(template.replace("§", `[REDACTED:${kind}]`));
    }
  });

  test.each(IN_CONTEXT)("%s loses only its secret, also when escaped as JSON", (template, secret) => {
    const once = (text: string) => JSON.stringify(`first\n${text}\nlast`);
    for (const wrap of [String, once, (text: string) => JSON.stringify(once(text))]) {
      const redacted = redactor.text(wrap(template.replace("§", secret)));
      expect(redacted.replace(/\[REDACTED:[a-z-]+\]/, "§")).toBe(wrap(template));
    }
  });

  test.each(ORDINARY)("%s stays", (text) => {
    expect(redactor.text(text)).toBe(text);
    expect(redactor.findsSecret(text)).toBe(false);
  });

  test.each([
    ["as a file", privateKeyLines().join("\n")],
    ["with CRLF", privateKeyLines("OPENSSH ").join("\r\n")],
    ["escaped", privateKeyLines("").join("\\n")],
    ["in a diff", privateKeyLines("EC ").join("\n+")],
    ["with line numbers", privateKeyLines().join("\n    12→")],
    [
      "encrypted",
      privateKeyLines()
        .toSpliced(1, 0, "Proc-Type: 4,ENCRYPTED", `DEK-Info: AES-128-CBC,${hex(32)}`, "")
        .join("\n"),
    ],
    ["cut short", privateKeyLines().slice(0, -1).join("\n")],
  ])("a private key goes whole: %s", (_, key) => {
    expect(redactor.text(`Before.\n${key}\nAnd after.`)).toBe("Before.\n[REDACTED:private-key]\nAnd after.");
  });

  test("a conditional's colon assigns nothing, but a spaced one in JSON does", () => {
    expect(redactor.findsSecret('isUser ? "password" : "swordfish"')).toBe(false);
    expect(redactor.findsSecret('{ "password" : "swordfish" }')).toBe(true);
  });

  test("nothing changes when redaction is off", () => {
    expect(createRedactor({ enabled: false }).text(TOKENS.jwt)).toBe(TOKENS.jwt);
  });

  test.each(["a", "eyJ", "token=", "sk-", "://a:", 'password:"', "bearer ", "cookie: a=", `${privateKeyLines()[0]}\n`])(
    "a long run of %j overflows no stack, and the secret after it is found",
    (unit) => {
      const text = `${unit.repeat((unit === "a" ? 2 ** 24 : 2 ** 19) / unit.length)}\n. ${TOKENS["github-token"]}`;
      expect(redactor.text(text).slice(-40)).not.toContain(TOKENS["github-token"].slice(-10));
    },
  );

  test.each([
    "DB_PASSWORD=",
    "Authorization: Bearer 1",
    TOKENS["github-token"],
    TOKENS.jwt,
    `${privateKeyLines()[0]}\n`,
  ])("a secret of 16 MiB after %j goes whole", (start) => {
    expect(redactor.text(start + "Ab1c".repeat(2 ** 22)).length).toBeLessThan(60);
  });
});

describe("JSON", () => {
  test("strings, keys, and the values of secret names are redacted", () => {
    const input = {
      env: { DB_PASSWORD: "swordfish", HOME: "/home/ann" },
      headers: { Authorization: `Basic ${KEY}`, Cookie: `sid=${KEY}` },
      argv: ["login", "--password", PASSWORD, "--verbose"],
      api_key: [KEY],
      [TOKENS["github-token"]]: 1,
      [`${TOKENS["github-token"]}2`]: 2,
      max_tokens: 100,
      variables: [{ name: "DB_PASSWORD", value: "swordfish" }],
    };
    expect(redactor.value(input)).toEqual({
      env: { DB_PASSWORD: "[REDACTED:password]", HOME: "/home/ann" },
      headers: { Authorization: "Basic [REDACTED:authorization]", Cookie: "sid=[REDACTED:cookie]" },
      argv: ["login", "--password", "[REDACTED:password]", "--verbose"],
      api_key: ["[REDACTED:secret]"],
      "[REDACTED:github-token]": 1,
      "[REDACTED:github-token]#6": 2,
      max_tokens: 100,
      variables: [{ name: "DB_PASSWORD", value: "[REDACTED:password]" }],
    });
    expect(input.env.DB_PASSWORD).toBe("swordfish");
  });

  test("__proto__ stays data", () => {
    const redacted = redactor.value(JSON.parse(`{"__proto__":{"password":"${PASSWORD}"}}`));
    expect(JSON.stringify(redacted)).toBe('{"__proto__":{"password":"[REDACTED:password]"}}');
  });

  test("nesting past the limit is refused", () => {
    expect(() => redactor.value(JSON.parse("[".repeat(9000) + "]".repeat(9000)))).toThrow(/256 levels/);
  });
});

describe("for any mixture of secrets and other text", () => {
  const piece = fc.oneof(
    fc.constantFrom(...Object.values(TOKENS), ...ORDINARY, ...privateKeyLines(), privateKeyLines().join("\n")),
    fc.constantFrom(...IN_CONTEXT.map(([template, secret]) => template.replace("§", secret))),
    fc.constantFrom(...SHAPES.map(([template, secret]) => template.replace("§", () => secret)), ...LOOK_ALIKES),
    fc.constantFrom(" ", " ", "\n", "\n", '"', "=", "\\", "@", "名", "🙂", "ACME 1234", "[REDACTED:jwt]"),
  );
  const mixture = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(""));
  const redactors = fc.constantFrom([], ["ACME \\d{4}", "[A-Z]{8}"]).map((patterns) => createRedactor({ patterns }));

  test("redacting again changes nothing", () => {
    const isIdempotent = fc.property(redactors, mixture, mixture, (chosen, first, second) => {
      expect(chosen.text(chosen.text(first))).toBe(chosen.text(first));
      const json = chosen.value({ [first]: second, password: first, cookie: second });
      expect(chosen.value(json)).toEqual(json);
    });
    fc.assert(isIdempotent, { seed: 1, numRuns: 2000 });
  });

  test("a stream gives what the whole text gives, wherever its chunks end", () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
    const isEqual = fc.property(redactors, mixture, sizes, (chosen, text, chunkSizes) => {
      const stream = chosen.stream();
      let output = "";
      for (let at = 0, chunk = 0; at < text.length; chunk++) {
        output += stream.write(text.slice(at, (at += chunkSizes[chunk % chunkSizes.length]!)));
      }
      expect(output + stream.end()).toBe(chosen.text(text));
    });
    fc.assert(isEqual, { seed: 2, numRuns: 2000 });
  });
});

test("a stream holds back no more than it must", () => {
  const stream = redactor.stream();
  const chunks = ["I am wor", "king. 正在", " The token is", " set\nNext"];
  expect([...chunks.map((chunk) => stream.write(chunk)), stream.end()]).toEqual([
    "I am ",
    "working. 正在",
    " The ",
    "token is set\n",
    "Next",
  ]);
});
