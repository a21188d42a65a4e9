// Passwords given to well-known programs by a short flag or by their place, which mean something else to any other.
import { LINE_BREAK } from "./lines.ts";
import { isPlaceholder } from "./secret-values.ts";
import { QUOTE, scan, type SecretSpan } from "./spans.ts";
import { valueAt } from "./value-extent.ts";

const USER = String.raw`[\w.@\\/-]{1,64}`;

interface Command {
  program: string;
  /** All that stands between a space and the password. */
  lead: string;
  /** The password ends before the last of these. */
  until?: string;
}

const BY_FLAG: Command[] = [
  { program: "curl", lead: `(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])${QUOTE}?(?:${USER})?:` },
  { program: "(?:https?|xh)(?= )", lead: `(?:-a|--auth)[ =]${QUOTE}?${USER}:` },
  { program: "(?:mysql|mariadb)[a-z-]{0,8}", lead: String.raw`-p(?!(?:rint0?|ath|erm|rune)\b|\d{1,5}:\d)` },
  { program: "(?:7z[az]?|(?:un)?rar)(?= )", lead: "-p" },
  { program: "sshpass", lead: "-p(?<=sshpass -p) ?" },
  { program: "(?:docker|podman|az|oc|cf|registry|skopeo|oras) login", lead: "-p " },
  { program: "(?:mongo(?:sh|dump|restore|import|export)?|cqlsh|cypher-shell)(?= )", lead: String.raw`-p (?!\d+:\d)` },
  { program: "(?:redis|valkey)-cli", lead: "-a " },
  { program: "(?:sqlcmd|bcp|[oi]sql|ipmitool|mosquitto_[ps]ub|(?:un)?zip)(?= )", lead: "-P ?" },
  { program: "(?:ldap(?:search|add|modify|delete|whoami|passwd)|add-(?:generic|internet)-password)", lead: "-w " },
  { program: "security import", lead: "-P " },
  { program: "lftp", lead: `-u ${QUOTE}?${USER},` },
  { program: "ssh-keygen", lead: "-[NP] " },
  { program: "openssl", lead: `(?:-k |-[a-z]{1,8} ${QUOTE}?pass:)` },
  { program: "(?:smbclient|rpcclient)", lead: `-U ?${QUOTE}?${USER}%` },
  { program: "htpasswd", lead: String.raw`-[A-Za-mo-z]{0,3}b[A-Za-mo-z]{0,3} [^\s-]\S{0,200} ${USER} ` },
  { program: "htpasswd", lead: String.raw`-(?=\w{0,3}n)\w{0,3}b\w{0,3} ${USER} ` },
];

const BY_PLACE: Command[] = [
  { program: "net user", lead: `(?<=user )${USER} (?=[^\\s/]{2,64} /add)` },
  { program: "net use", lead: `/user:${USER} (?!/)` },
  { program: "signtool", lead: "/p " },
  { program: "vault login", lead: "(?<=login )(?=[\\w.-]{20})" },
  { program: "(?:sqlplus|expdp|impdp)", lead: String.raw`\w{1,30}/(?=[^\s@/]{1,64}(?:@| as ))`, until: "@" },
  { program: "rabbitmqctl", lead: `(?:add_user|change_password) ${USER} ` },
  { program: "(?:mc alias|nmcli)", lead: String.raw`(?:set \S{1,64} https?://\S{1,200} \S{1,64}|password) ` },
  { program: "(?:redis|valkey)-cli", lead: "(?:AUTH|auth) " },
];

const COMMANDS = [...BY_FLAG, ...BY_PLACE];

/** Programs that read a secret from a pipe. */
const READS_SECRET = String.raw`(?:sudo -S|(?:sudo )?chpasswd|[^|\n]{0,200}(?:--password-stdin|--with-token|--stdin|--passphrase-fd|secrets? (?:put|set|create) |env add ))`;
const PIPED = new RegExp(
  String.raw`((?:echo(?: -n)?|printf(?: ${QUOTE}?%s${QUOTE}?)?) )(?=(?:${QUOTE}[^"'\n]{1,256}${QUOTE}|[^\s|]{1,256}) ?\| ?${READS_SECRET})`,
  "g",
);

function anyProgramOf(commands: { program: string }[]): RegExp {
  return new RegExp(["echo ", "printf ", ...new Set(commands.map(({ program }) => program))].join("|"));
}

export const PROGRAM_WITH_PASSWORD: RegExp = anyProgramOf(COMMANDS);
const PROGRAM_WITHOUT_FLAG = anyProgramOf(BY_PLACE);

/** Most text has no flag in it, and is spared the look for most programs. */
export function mayHoldCommand(text: string): boolean {
  return (text.includes(" -") ? PROGRAM_WITH_PASSWORD : PROGRAM_WITHOUT_FLAG).test(text);
}

/** The same command goes on until a pipe, a semicolon, or a line that is not continued. */
const SAME_COMMAND = String.raw`(?:(?![|;] |&&|\\n)[^\n]|\\${LINE_BREAK}){0,300}`;

// Each starts at the flag, and looks back for the program.
const PATTERNS = COMMANDS.map(({ program, lead, until }) => ({
  program: new RegExp(program),
  pattern: new RegExp(String.raw` (?=${lead}[^\s-])(?<=(?:\b|\\n)${program}(?: ${SAME_COMMAND})? )${lead}`, "g"),
  until,
}));

export function findCommandPasswords(text: string, spans: SecretSpan[]): void {
  const add = (at: number, until?: string): number | undefined => {
    const value = valueAt(text, at, "shell");
    const length = until ? value.sample.lastIndexOf(until) : -1;
    if (isPlaceholder(length < 0 ? value.sample : value.sample.slice(0, length))) return undefined;
    const end = length < 0 ? value.end() : value.start + length;
    spans.push({ start: value.start, end, kind: "password" });
    return end;
  };
  for (const { program, pattern, until } of PATTERNS) {
    if (program.test(text)) scan(pattern, text, ({ 0: lead, index }) => add(index + lead.length, until));
  }
  if (text.includes("|")) scan(PIPED, text, ({ 0: lead, index }) => add(index + lead.length));
}
