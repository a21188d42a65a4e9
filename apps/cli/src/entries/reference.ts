// Prints docs/commands.md.
import type { Command } from "../command.ts";
import { PROGRAM } from "../commands/groups.ts";
import { EXIT_CODES } from "../frame/failure.ts";
import { meaningOf } from "../frame/help.ts";
import { type LoadedGroup, loadGroups } from "../frame/overview.ts";
import { globalParameters, type Named, termOf, usageOf } from "../frame/syntax.ts";

const EXIT_MEANINGS = [
  "Done, or spooled",
  "A bug",
  "Bad usage or input",
  "Not found",
  "Conflict",
  "Denied",
  "Integrity failure",
  "Store unreachable",
];

const FAILURES = `A failure prints \`{"error":{"code","message","hint"}}\` on standard error, or a sentence with \`--format text\`.`;

function conventions(groups: LoadedGroup[]): string {
  const forPeople = groups.flatMap(({ commands }) => commands).filter(({ command }) => command.forPeople);
  return `Standard output is one JSON object, unless \`--format text\` asks for tables and Markdown. On a terminal, these
commands print text unless given \`--format json\`: ${forPeople.map(({ name }) => link(name)).join(", ")}.

Progress goes to standard error, on a terminal only. A unique start of an id is enough. Global options go before or after
the command.`;
}

function reference(groups: LoadedGroup[]): string {
  const exits = EXIT_MEANINGS.map((meaning, exit) => {
    const codes = Object.entries(EXIT_CODES).filter(([, value]) => value === exit);
    return [String(exit), meaning, codes.map(([code]) => `\`${code}\``).join(", ")];
  });
  const contents = groups.map(({ title, commands }) => [title, commands.map(({ name }) => link(name)).join(", ")]);
  return [
    "# Commands",
    "<!-- Made from the commands' own help by `npm run reference -w apps/cli`. -->",
    markdownTable(["Job", "Commands"], contents),
    "## Conventions",
    conventions(groups),
    parameterTable(Object.entries(globalParameters)),
    FAILURES,
    markdownTable(["Exit code", "Meaning", "Error codes"], exits),
    ...groups.flatMap(({ title, commands }) => [
      `## ${title}`,
      ...commands.map(({ name, command }) => entry(name, command)),
    ]),
  ].join("\n\n");
}

function entry(name: string, command: Command): string {
  const parameters = Object.entries(command.parameters);
  const fields = Object.entries(command.resultFields ?? {}).map(([field, meaning]) => [`\`${field}\``, meaning]);
  const parts = [
    `### ${name}`,
    [`${command.summary}.`, command.details].filter(Boolean).join(" "),
    `\`${usageOf(`${PROGRAM} ${name}`, command)}\``,
    parameters.length > 0 && parameterTable(parameters),
    fields.length > 0 && markdownTable(["In its JSON", "Meaning"], fields),
    ["```sh", ...command.examples, "```"].join("\n"),
  ];
  return parts.filter(Boolean).join("\n\n");
}

function link(name: string): string {
  return `[${name}](#${name.replaceAll(" ", "-")})`;
}

function parameterTable(parameters: Named[]): string {
  return markdownTable(
    ["Parameter", "Meaning"],
    parameters.map((named) => [`\`${termOf(named)}\``, meaningOf(named)]),
  );
}

function markdownTable(headings: string[], rows: string[][]): string {
  const lines = [headings, headings.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`).join("\n");
}

void loadGroups().then((groups) => console.log(reference(groups)));
