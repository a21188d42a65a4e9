// Passwords given to well-known programs by a short flag, which means something else to every other program.
import { isPlaceholder } from "./secret-names.ts";
import { QUOTE, scan, type Span } from "./spans.ts";

const PASSWORD_FLAGS = [
  { program: "curl", flag: String.raw`(?:-u|--user)[ =]${QUOTE}?[\w.@-]{1,64}:` },
  { program: "(?:mysql|mariadb)[a-z-]{0,8}", flag: String.raw`-p(?!(?:rint0?|ath|erm|rune)\b|\d{1,5}:\d)` },
  { program: "sshpass", flag: String.raw`-p(?<=sshpass -p) ?` },
  { program: "(?:docker|podman|az|oc|registry) login", flag: "-p " },
  { program: "mongo(?:sh|dump|restore)", flag: "-p " },
  { program: "redis-cli", flag: "-a " },
];

export const PROGRAM_WITH_PASSWORD: RegExp = new RegExp(PASSWORD_FLAGS.map(({ program }) => program).join("|"));

// Each starts at the flag, and looks back for the program within the same command.
const PATTERNS = PASSWORD_FLAGS.map(({ program, flag }) => {
  const lead = String.raw` (?=${flag}[^\s-])(?<=${program} (?:(?![|;] |&&)[^\n]){0,300})${flag}${QUOTE}?`;
  const pattern = new RegExp(String.raw`(${lead})([^\s"'\x60\\-][^\s"'\x60\\]{0,255})`, "g");
  return { program: new RegExp(program), pattern };
});

export function findCommandPasswords(text: string, spans: Span[]): void {
  for (const { program, pattern } of PATTERNS) {
    if (!program.test(text)) continue;
    scan(pattern, text, ({ 1: lead = "", 2: password = "", index }) => {
      const start = index + lead.length;
      if (!isPlaceholder(password)) spans.push({ start, end: start + password.length, kind: "password" });
      return undefined;
    });
  }
}
