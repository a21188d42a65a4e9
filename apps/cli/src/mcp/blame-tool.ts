// This server runs outside the agent's sandbox and its permission rules, so the tool never shows what a file holds.
import path from "node:path";
import { ContinuityError } from "@agent-continuity/core/errors";
import { groupBy } from "@agent-continuity/core/group-by";
import { cutText } from "@agent-continuity/core/text/cut";
import { findWorkTree, realPath } from "@agent-continuity/home/work-tree";
import * as z from "zod";
import { blameReport } from "../history/blame-report.ts";
import { storesInView } from "../stores-in-view.ts";
import { defineTool, type RegisterTool } from "./define-tool.ts";

const MAX_REQUESTS = 20;
const REQUEST_CHARS = 400;
const RANGES_CHARS = 400;

const line = z.number().int().min(1).optional();

export const blame: RegisterTool = defineTool({
  name: "blame",
  description:
    "Find out why lines of a file were written: the request, person, agent and task behind them. `expand` opens the " +
    "edit, given its session_id, branch and `at`. A line is unknown if a person typed it, or its task was not recorded.",
  input: z.object({
    file: z.string().describe("A path in this repository"),
    first_line: line.describe("By default the whole file is meant"),
    last_line: line.describe("By default the first line alone"),
  }),
  async run({ file, first_line, last_line }, context) {
    const range = (first_line ?? last_line) ? `:${first_line ?? 1}-${last_line ?? first_line}` : "";
    const target = insideWorkTree(context.cwd, file) + range;
    const { lines, sessions } = await blameReport(await storesInView(context, "agent"), context, { target });
    const known = lines.filter(({ session_id }) => session_id !== null);
    const requests = groupBy(known, (each) => [each.session_id, each.branch_id, each.request_position, each.user]);
    return JSON.stringify({
      written: requests.slice(0, MAX_REQUESTS).map((group) => {
        const [{ session_id, branch_id, position, user, agent, request }] = group;
        const title = sessions.find((session) => session.session_id === session_id)?.title;
        const asked = request && cutText(request, REQUEST_CHARS);
        return {
          lines: rangesOf(group),
          user,
          agent,
          request: asked,
          title,
          session_id,
          branch: branch_id,
          at: position,
        };
      }),
      lines_not_told: rangesOf(requests.slice(MAX_REQUESTS).flat()) || undefined,
      unknown_lines: rangesOf(lines.filter(({ session_id }) => session_id === null)) || undefined,
    });
  },
});

function insideWorkTree(cwd: string, file: string): string {
  const root = findWorkTree(cwd)?.root ?? realPath(cwd);
  const whole = realPath(path.resolve(cwd, file));
  if (whole.startsWith(root + path.sep)) return whole;
  throw new ContinuityError("invalid_input", `${file} is outside this repository.`);
}

/** Such as `1-3, 7`. */
function rangesOf(lines: readonly { line: number }[]): string {
  const ranges: { first: number; last: number }[] = [];
  for (const number of lines.map((each) => each.line).toSorted((one, other) => one - other)) {
    const open = ranges.at(-1);
    if (open?.last === number - 1) open.last = number;
    else ranges.push({ first: number, last: number });
  }
  return cutText(
    ranges.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(", "),
    RANGES_CHARS,
  );
}
