import { decisionLine, failureLine, itemLine, listed, passedLine } from "@agent-continuity/core/packet/lines";
import { cutText } from "@agent-continuity/core/text/cut";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import type { BranchSide } from "@agent-continuity/core/wire/branch-comparison";
import { unifiedDiff } from "@agent-continuity/core/work/file-diff";
import { type Command, defineCommand } from "../../command.ts";
import { branchArgument, sessionArgument } from "../../id-parameters.ts";
import { bold } from "../../views/style.ts";
import { oneLine } from "../../views/table.ts";

const QUOTE_CHARS = 400;

export const command: Command = defineCommand({
  summary: "Set two branches side by side: their requests, decisions and checks, and the diff of their work",
  details: "It shows what each did after they parted. The diff leads from the first one's files to the second one's.",
  forPeople: true,
  parameters: {
    session: sessionArgument,
    left: { ...branchArgument, help: "One branch's id or name" },
    right: { ...branchArgument, help: "The other's" },
  },
  examples: ["agent-continuity branch-diff sess_4f2a main try-redis"],
  async run({ session: session_id, left, right }, { client }) {
    const compared = await client.compareBranches({ session_id, left, right });
    const sides = [compared.left, compared.right];
    const heading = bold(`Recorded work, from ${sides.map(({ name }) => oneLine(name)).join(" to ")}`);
    const diff = compared.files.length > 0 ? [`${heading}\n${forTerminal(unifiedDiff(compared.files))}`] : [];
    return {
      data: compared,
      text: () => [`They part after #${compared.shared_position}.`, ...topics(sides), ...diff].join("\n\n"),
    };
  },
});

function quotes(said: readonly ({ position: number; text: string } | null)[]): string[] {
  return said.flatMap((quote) => (quote ? listed({ ...quote, text: cutText(quote.text, QUOTE_CHARS) }) : []));
}

const TOPICS: Record<string, (side: BranchSide) => string[]> = {
  Requests: ({ requests }) => quotes(requests),
  Rules: ({ rules }) => rules.map((rule) => itemLine(rule)),
  Decisions: ({ decisions }) => decisions.map(decisionLine),
  Checks: ({ failures, passed }) => [...failures.map(failureLine), ...passed.map(passedLine)],
  "After a failure, the agent said": ({ lessons }) => quotes(lessons),
  Summary: ({ summary }) => quotes([summary]),
  "Latest reply": ({ latest_reply }) => quotes([latest_reply]),
  Commits: ({ commits }) => quotes(commits),
  Files: ({ files_changed }) => (files_changed.length > 0 ? [files_changed.join(", ")] : []),
};

/** Under each topic, the one branch and then the other. */
function topics(sides: BranchSide[]): string[] {
  return Object.entries(TOPICS).flatMap(([heading, linesOf]) => {
    if (sides.every((side) => linesOf(side).length === 0)) return [];
    const blocks = sides.map((side) => {
      const body = forTerminal(linesOf(side).join("\n")) || "(none)";
      return `  ${oneLine(side.name)}\n${body.replace(/^/gm, "    ")}`;
    });
    return [bold(heading), ...blocks].join("\n");
  });
}
