import type { Command } from "../command.ts";
import { GROUPS, PROGRAM } from "../commands/groups.ts";
import { parameterSection, section } from "./help.ts";
import { globalParameters } from "./syntax.ts";

const MOST_NEEDED = ["install", "continue", "start", "list", "handoff", "ui"];

export interface LoadedGroup {
  title: string;
  commands: { name: string; command: Command }[];
}

/** Every command whose name starts with `prefix`, by job. */
export async function loadGroups(prefix = ""): Promise<LoadedGroup[]> {
  const groups = [];
  for (const [title, list] of Object.entries(GROUPS)) {
    const wanted = Object.entries(list).filter(([name]) => name.startsWith(prefix));
    const commands = await Promise.all(wanted.map(async ([name, load]) => ({ name, command: (await load()).command })));
    if (commands.length > 0) groups.push({ title, commands });
  }
  return groups;
}

export async function overview(prefix: string): Promise<string> {
  const groups = await loadGroups(prefix);
  const width = Math.max(...groups.flatMap(({ commands }) => commands.map(({ name }) => name.length)));
  const all = groups.flatMap(({ commands }) => commands);
  const first = prefix === "" ? MOST_NEEDED.flatMap((wanted) => all.filter(({ name }) => name === wanted)) : [];
  const listings = [{ title: "Most people need only these", commands: first }, ...groups].map(({ title, commands }) =>
    section(title, commands.map(({ name, command }) => `${name.padEnd(width)}  ${command.summary}`).join("\n")),
  );
  return [
    "Carry a coding agent's task on with any other agent, or on any other clone.",
    section("Usage", `${PROGRAM} ${prefix}COMMAND [OPTIONS]`),
    ...listings.filter(Boolean),
    parameterSection("Global options", Object.entries(globalParameters)),
    `\`${PROGRAM} COMMAND --help\` shows a command's options and examples; \`${PROGRAM} --version\`, the version.`,
  ].join("\n\n");
}
