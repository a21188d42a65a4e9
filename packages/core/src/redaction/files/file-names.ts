// What a file's name says about it.

interface CredentialName {
  what: string;
  /** Matches the end of the path in lower case, from the start of a folder's or file's name. */
  name: RegExp;
  /** Projects also commit such a file with harmless settings in it. */
  isSettings?: true;
}

const NAMES: CredentialName[] = [
  { what: "an environment file", name: /\.env(?:[._-][^/]*)?|[^/]*\.env|\.dev\.vars|\.flaskenv/, isSettings: true },
  { what: "a password file", name: /[._]?(?:pgpass(?:\.conf)?|netrc|htpasswd|htdigest)|\.(?:authinfo|mylogin\.cnf)/ },
  { what: "a password file", name: /\.(?:git-credentials|smbcredentials|passwd-s3fs|erlang\.cookie)|etc\/g?shadow/ },
  { what: "a password file", name: /\.?vault[._-]?(?:token|pass(?:word)?)(?:\.txt)?|logins\.json|key[34]\.db/ },
  { what: "a private key", name: /id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)?|ssh_host_\w+_key|[^/]*\.(?:ppk|p8|pvk)/ },
  { what: "a private key", name: /secring\.gpg|private-keys-v1\.d\/[^/]+/ },
  { what: "an encryption key", name: /(?:master|secret|private|encryption)\.key|credentials\/[^/]+\.key/ },
  { what: "a keystore", name: /[^/]*\.(?:p12|pfx|jks|jceks|bks|keystore|keytab|kdbx?|keychain(?:-db)?)/ },
  { what: "a cluster's credentials", name: /(?:[^/]*\.)?kubeconfig(?:\.ya?ml)?|\.kube\/config/, isSettings: true },
  { what: "a tool's saved login", name: /\.aws\/(?:credentials|(?:sso|cli)\/cache\/[^/]+)|\.dockercfg|\.s3cfg|\.boto/ },
  { what: "a tool's saved login", name: /\.(?:gem|cargo|terraform\.d)\/credentials[^/]*|\.config\/gh\/hosts\.yml/ },
  { what: "a tool's saved login", name: /application_default_credentials\.json|gcloud\/[^/]+\.db|oauth_creds\.json/ },
  { what: "a tool's saved login", name: /\.codex\/auth\.json|\.credentials\.json|msal_token_cache\.\w+|token\.pickle/ },
  { what: "Terraform's state", name: /[^/]*\.tfstate(?:\.\d+)?/ },
  { what: "a shell's history", name: /\.(?:bash|zsh|psql|mysql|python|node_repl|rediscli)_history/ },
  { what: "a file of secrets", name: /\.secrets?|(?:secrets|passwords|credentials)\.(?:txt|csv)/ },
];

const PATTERNS = NAMES.map((entry) => ({ ...entry, name: new RegExp(`(?:^|/)(?:${entry.name.source})$`) }));

/** What an editor, a file manager or a careful person adds to the name of a copy. */
const COPY_SUFFIX = /(?:[._-](?:bak|backup|old|orig|save|copy|gz|bz2|xz|zst)|~| copy(?: \d+)?| ?\(\d+\)){1,4}$/;
const EXAMPLE = /(?:^|[._-])(?:examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema|j2)(?:[._-]|$)/;
/** Only certificates, or locked by a key that is kept elsewhere. */
const NOT_SECRET = /trust|cacerts|^debug\.keystore$|\.(?:enc|encrypted|age|vault|sops)$/;
const CODE =
  /\.(?:[cm]?[jt]sx?|py|pyi|rb|go|rs|java|kts?|scala|swift|c|cc|cpp|h|hpp|cs|php|exs?|dart|lua|vue|svelte|md|mdx|rst|html)$/;

const TEST_FOLDER = /(?:^|\/)(?:__)?(?:tests?|testing|specs?|e2e|fixtures?|testdata|mocks?|examples?|docs?)(?:__)?\//;
const TEST_FILE =
  /(?:^|[._-])(?:tests?|spec|stories|conftest|fixtures?|mocks?|factories)[._-]|^(?:readme|contributing|changelog)\b|\.snap$/;
const TEST_CLASS = /[a-z](?:Tests?|Spec|IT)\.\w+$/;
const TRANSLATIONS = /(?:^|\/)(?:locales?|i18n|l10n|lang|translations?)\/|\.(?:po|arb|xliff|strings)$/;

/** No path is longer, and the patterns need only its end. */
const NAME_CHARS = 1024;

function partsOf(path: string): { lower: string; file: string } {
  const lower = path.slice(-NAME_CHARS).toLowerCase().replace(COPY_SUFFIX, "");
  return { lower, file: lower.slice(lower.lastIndexOf("/") + 1) };
}

export function credentialByName(path: string): Omit<CredentialName, "name"> | null {
  const { lower, file } = partsOf(path);
  if (EXAMPLE.test(file) || NOT_SECRET.test(file) || CODE.test(file)) return null;
  return PATTERNS.find(({ name }) => name.test(lower)) ?? null;
}

/** Tests, examples, manuals and translations are full of passwords that open nothing. */
export function isIllustration(path: string): boolean {
  const { lower, file } = partsOf(path);
  return (
    EXAMPLE.test(file) ||
    TEST_FILE.test(file) ||
    TEST_FOLDER.test(lower) ||
    TEST_CLASS.test(path) ||
    TRANSLATIONS.test(lower)
  );
}

const NAMED_FOR_A_SECRET =
  /(?:^|[._/-])(?:secrets?|tokens?|passwords?|passwd|pass|credentials?|(?:api)?key)(?:\.txt|\/[^/.]+(?:\.txt)?)?$/;

/** As `api_key.txt`, `jwt.key` and `secrets/db` are, which may hold one bare value. */
export function isNamedForASecret(path: string): boolean {
  const { lower, file } = partsOf(path);
  return NAMED_FOR_A_SECRET.test(lower) && !/pub|cache/.test(file);
}
