// How real tools print and take secrets, with `§` where the secret goes, and text that only looks like it.
import { hex, noise } from "./made-up.ts";

const KEY = noise(32);
const AWS_SECRET = `${noise(18)}/${noise(21)}`;
const PASSWORD = "Tr0ubGx81kqz";
const WORD = "swordfish";
const base64 = (text: string) => Buffer.from(text).toString("base64");
const each = (secret: string, ...templates: string[]) =>
  templates.map((template): [template: string, secret: string] => [template, secret]);

export const SHAPES = [
  // Names.
  ...each(KEY, "NEXT_AUTH_SECRET=§", "FB_PAGE_ACCESS_TOKEN=§", "FB_PAGE_TOKEN=§", "SYNC_API_KEY=§", "SYNC_TOKEN=§"),
  ...each(KEY, "cacheAuthToken: '§'", "mailgun_key: §", "SECRET_KEY_FOR_PROD=§", "apiKeyOpenai = '§'", "AUTH_SALT=§"),
  ...each(KEY, "PresharedKey = §", "private key: §", "Unseal Key 3: §", "Initial Root Token: §", "**API key:** §"),
  ...each(KEY, '"SecretString": "§"', "Secret access key: §", "PUBLIC_API_SECRET=§", "ConnectionStrings:ApiKey=§"),
  ...each(PASSWORD, "DB_PASSWORD_REPLICA=§", "bindpw §", "masterauth §", "psk=§", "TF_VAR_db_pass=§", "passcode: §"),
  // Values.
  ...["Xy7&", "Xy7abc9,", "Xy7;", "Xy7)", "Xy7(", "x.y7", "!", "Xy'"].flatMap((head) =>
    each(head + PASSWORD, "    password: §", "DB_PASSWORD=§", "password = §", "db.password=§"),
  ),
  ...["{", "[", "<", "%s", "/"].flatMap((head) =>
    each(head + PASSWORD, "DB_PASSWORD='§'", '"password": "§"', "DB_PASS=§"),
  ),
  ...each(
    `correct horse ${PASSWORD}`,
    "DB_PASSWORD=§",
    "  passphrase: §",
    "     3\tSMTP_PASS=§",
    "deploy --password '§'",
  ),
  ...each("abandon ability able about above absent", "MNEMONIC=§"),
  ...each(WORD, "  JWT_SECRET: §", "password: §  # rotate"),
  // Code.
  ...each(PASSWORD, "define( 'DB_PASSWORD', '§' );", 'get(url, auth=("ci", "§"))', 'HTTPBasicAuth(user, "§")'),
  ...each(PASSWORD, 'ds.setPassword("§");', 'smtp.login("ci", "§")', 'getConnection(url, "app", "§")'),
  ...each(
    PASSWORD,
    'char password[] = "§";',
    'password: Final[str] = "§"',
    'var password string = "§"',
    'password <- "§"',
  ),
  ...each(PASSWORD, "${DB_PASSWORD:-§}", 'os.getenv("DB_PASSWORD", "§")', '#define WIFI_PASS "§"'),
  ...each(KEY, 'process.env.API_KEY || "§"', 'SECRET_KEY = b"§"', 'jwtKey = []byte("§")', 'const API_KEY =\n  "§";'),
  ...each(KEY, 'headers.set("X-Api-Key", "§")', "API_KEY ?= §", 'secret = """§"""'),
  // Commands.
  ...each(KEY, 'setx API_KEY "§"', "set -gx API_KEY §", "setenv API_KEY §", 'gh secret set API_KEY --body "§"'),
  ...each(
    KEY,
    "git config github.token §",
    "npm config set //r.example/:_authToken §",
    "echo § | gh auth login --with-token",
  ),
  ...each(KEY, 'dotnet user-secrets set "Stripe:ApiKey" "§"', "curl --cookie 'sid=§' example.com"),
  ...each(PASSWORD, "az keyvault secret set --name db-password --value §", "openssl rsa -passin pass:§ -in k"),
  ...each(
    PASSWORD,
    "keytool -list -storepass §",
    "sqlcmd -S db -U sa -P §",
    "ldapsearch -x -w § -b dc=a",
    "unzip -P § a.zip",
  ),
  ...each(PASSWORD, "smbclient //h/s -U ann%§", "sqlplus app/§@db", "htpasswd -bc .htpasswd ann §", "7z x -p§ a.7z"),
  ...each(PASSWORD, "curl -s \\\n  -u ci:§ \\\n  example.com", "echo '§' | sudo -S ls", "rabbitmqctl add_user app §"),
  ...each(PASSWORD, 'echo "§" | docker login -u ci --password-stdin', 'ConvertTo-SecureString "§" -AsPlainText'),
  // Addresses.
  ...["a#b", "a/b", "ab@", "a?b", "a/b#c!"].flatMap((head) => each(head + PASSWORD, "postgres://app:§@db/shop")),
  ...each(PASSWORD, "jdbc:oracle:thin:app/§@db:1521/shop", "proxy ann:§@proxy.example.com:8080", "*:*:*:postgres:§"),
  ...each(PASSWORD, "db.example.com:5432:shop:app:§", "machine example.com\n  login ci\n  password §"),
  ...each(WORD, "machine example.com\nlogin ci\npassword §"),
  // Listings.
  ...each(AWS_SECRET, "aws_secret_access_key    §", "User name,Secret access key,Console\nci,§,none"),
  ...each(KEY, "Key        Value\n---        -----\napi_key    §", `SECRET_KEY:${" ".repeat(60)}§`, "│ API_KEY │ § │"),
  ...each(
    KEY,
    "NAME    TOKEN    AGE\nci      §    3d",
    "| `API_KEY` | `§` |",
    "id\ttoken\n1\t§",
    "token_name,x\napi_key,§",
  ),
  ...each(WORD, "Key         Value\n---         -----\npassword    §", 'name,url,password\n"Shop, main",a.example,§'),
  ...each(WORD, " username | password\n----------+----------\n ann      | \n app      | §"),
  ...each(
    WORD,
    "+----+----------+\n| id | password |\n+----+----------+\n|  1 | § |",
    "INSERT INTO users (id, password) VALUES (1, NULL), (2, '§');",
  ),
  ...each(
    PASSWORD,
    "-[ RECORD 1 ]---\nusername | app\npassword | §",
    "A temporary password is generated for root@localhost: §",
  ),
  ...each(
    PASSWORD,
    "Log in as ann with password § today.",
    "The password has been reset to §",
    "Password for user elastic: §",
  ),
  ...each(hex(32), "Please use the following password to proceed to installation:\n\n§"),
  ...each(`$6$${noise(16)}$${noise(60)}`, "ann:§:19000:0:99999:7:::"),
  // Documents.
  ...each(KEY, "password: |\n  §", "  token: >-\n    §\n  next: 1", "apiKey:\n  §", "    7→secret: |\n    8→  §"),
  ...each(
    base64("postgres://app:pw@db/shop"),
    "data:\n  DATABASE_URL: §\nkind: Secret",
    '  "data": {\n    "url": "§"\n  }',
  ),
  ...each(
    WORD,
    "stringData:\n  database: §",
    "<key>Password</key>\n<string>§</string>",
    "<db:Password><![CDATA[§]]></db:Password>",
  ),
  ...each(WORD, '"Name": "/prod/db/password",\n  "Type": "SecureString",\n  "Value": "§"'),
  ...each(
    WORD,
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    '"db_password": {\n  "sensitive": true,\n  "value": "§"\n}',
  ),
  ...each(noise(43), '{"kty":"EC","d":"§"}'),
  ...each(base64(`-----BEGIN EC PRIVATE ${"KEY"}-----\n${noise(64)}`), "tls: §"),
  ...each(KEY, '<meta name="api-token" content="§">', "&quot;api_key&quot;:&quot;§&quot;", "to=a%3Ftoken%3D§%26b"),
  ...each(KEY, '  ~ api_key = "old" -> "§"', "api_key: &shared §", "token = '''\n§\n'''", '"primaryKey": "§"'),
  ...each(
    KEY,
    "$ gh auth token\n§",
    " api_key \n---------\n §\n(1 row)",
    "Authorization: SSWS §",
    "https://a.example/?key=§",
  ),
  ...each(KEY, "aws ssm put-parameter --name /app/api_key --type SecureString --value §", "vault login §"),
  ...each(PASSWORD, "net user ann § /add", "CREATE USER a IDENTIFIED BY §;", "SET PASSWORD FOR ann = '§';"),
  ...["12/", "a@b/", "<"].flatMap((head) => each(head + PASSWORD, "mysql://app:§@db/shop")),
  ...each(`Xy7,a=${PASSWORD}`, "password: §"),
  ...each(`it''s${PASSWORD}`, "password: '§'"),
  // Colours.
  ...each(KEY, "\x1b[01;31m\x1b[KAPI_KEY\x1b[m\x1b[K=§", "API_\x1b[31mKEY\x1b[m=\x1b[32m§\x1b[0m"),
  ...each(KEY, '\x1b[1;34m"api_key"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m"§"\x1b[0m'),
];

export const LOOK_ALIKES = [
  `Cache restored from key: setup-node-linux-x64-${hex(64)}; the header identified by \`name\``,
  "secretKey = this.#reader.int32()\nexports.base64TokenMap = createBase64SpecialTokenMap;r.password=null,t.at(-1)",
  `NEXT_PAGE_TOKEN=${KEY}\nnextToken: ${KEY}\nSTRIPE_PUBLISHABLE_KEY=${KEY}\nSORT_KEY=created_at\nOLDPWD=/tmp/a1`,
  'storageKey: "cart-items-version-2", i18nKey: "checkout.step2.title", tokenAddress: "0x' + hex(40) + '"',
  "password: The user's password.\npassword: must be 8 characters\npassword: str = None\npassword: Optional[str]",
  "password: user.password\npassword = hash2(raw)\ntoken = tokens[0]\npassword: {{ .Values.password }}",
  "Password    string\nToken       *oauth2.Token\n  password   VARCHAR(255) NOT NULL,\n  password   varchar(255)",
  " Column   | Type\n----------+------\n password | text\n username | character\n",
  "| Field | Type |\n|---|---|\n| password | string |\n| username | string |",
  "import { username, password,\n  address2, other }\nreturn user,password\n",
  "src/auth.ts:5432:error:unused:variable\nfe80:5432:abcd:ef01:2345:6789",
  "data:\n  LOG_LEVEL: info\n  MODE: production\n  REGION: frankfurt123\nkind: ConfigMap",
  "password:\n  type: string\nif not token:\n    return None\nsecret:\n  secretName: tls-2024",
  "kubectl get secret my-app-tls-2024; the password field2.tsx; reset the password on 2024-05-01",
  "zip -r out.zip src; unzip -p a.zip b; mongod -p 27017:27017; echo $TOKEN | docker login --password-stdin",
  "git@example.com:22/a.git, image:tag1@sha256:1234, https://example.com:8443/a/@scope/b",
];
