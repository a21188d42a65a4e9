import { ContinuityError } from "@agent-continuity/core/errors";
import { VERSION } from "@agent-continuity/home/installation";
import { COMMANDS, PROGRAM } from "../commands/groups.ts";
import { flag } from "../parameters.ts";
import { reportFailure } from "./failure.ts";
import { scan, type Typed } from "./parse.ts";
import { globalsOf, runCommand } from "./run-command.ts";
import { suggest } from "./suggest.ts";

const LONGEST_NAME_WORDS = 3;

/** Finds the command that a command line names, and runs it. */
export async function dispatch(argv: string[]): Promise<void> {
  const typed = scan(argv, { parameters: { version: flag("Show the version") } });
  const [first] = typed.positionals;
  if (first?.value === "help") return dispatch([...argv.toSpliced(first.index, 1), "--help"]);
  try {
    for (let count = LONGEST_NAME_WORDS; count > 0; count--) {
      const words = typed.positionals.slice(0, count);
      const name = words.map(({ value }) => value).join(" ");
      const load = COMMANDS.get(name);
      if (!load) continue;
      const others = argv.filter((_, index) => !words.some((word) => word.index === index));
      return await runCommand(`${PROGRAM} ${name}`, (await load()).command, others);
    }
    process.stdout.write(`${await answerWithoutCommand(typed)}\n`);
  } catch (error) {
    process.exitCode = reportFailure(error, globalsOf(typed).format);
  }
}

async function answerWithoutCommand({ options, positionals, faults }: Typed): Promise<string> {
  const words = positionals.map(({ value }) => value);
  const prefix = words.map((word) => `${word} `).join("");
  const family = [...COMMANDS.keys()].filter((name) => name.startsWith(prefix));
  const hint = `See \`${PROGRAM} --help\`.`;

  if (family.length === 0) throw new ContinuityError("invalid_input", unknownCommand(words), { hint });
  if (faults[0]) throw new ContinuityError("invalid_input", faults[0], { hint });
  if (options.has("version")) return VERSION;
  if (words.length > 0 && !options.has("help")) {
    throw new ContinuityError("invalid_input", `"${prefix.trim()}" is only the start of a command.`, {
      hint: `Choose from: ${family.join(", ")}.`,
    });
  }
  const { overview } = await import("./overview.ts");
  return overview(prefix);
}

function unknownCommand(words: string[]): string {
  const names = [...COMMANDS.keys()];
  const startsFamily = (count: number) => names.some((name) => name.startsWith(`${words.slice(0, count).join(" ")} `));
  let count = 1;
  while (startsFamily(count)) count++;
  const typed = words.slice(0, count).join(" ");
  const candidates = names.map((name) => name.split(" ").slice(0, count).join(" "));
  return `There is no command ${JSON.stringify(typed)}.${suggest(typed, [...candidates, ...names])}`;
}
