import type { SetupReport } from "@agent-continuity/capture/setup/install/install";
import type { Change } from "@agent-continuity/capture/setup/install/step";
import { forTerminal } from "@agent-continuity/core/text/terminal";
import { bold } from "../../views/style.ts";
import { columns } from "../../views/table.ts";

export function setupView({ agents, launchers, changed, dry_run }: SetupReport): string {
  const all = agents.flatMap(({ changes }) => changes);
  const isShared = ({ path }: Change) => all.filter((change) => change.path === path).length > 1;
  const sections = agents.map(({ agent, changes, next_steps }) => {
    return section(
      agent,
      changes.filter((change) => !isShared(change)),
      next_steps,
    );
  });
  const shared = new Map(all.filter(isShared).map((change) => [change.path, change]));
  if (shared.size > 0) sections.push(section("shared", [...shared.values()], []));
  const changedLaunchers = launchers.filter(({ action }) => action !== "unchanged");
  if (changedLaunchers.length > 0) sections.push(section("launchers", changedLaunchers, []));
  if (!changed) sections.push("Nothing needed changing.");
  else if (dry_run) sections.push("This was a dry run: nothing was changed.");
  return sections.join("\n\n");
}

function section(heading: string, changes: Change[], nextSteps: string[]): string {
  const rows = changes.map(({ action, holds, path, backup }) => {
    const place = backup === undefined ? path : `${path} (the old one is in ${backup})`;
    return [`  ${action}`, holds, forTerminal(place)];
  });
  return [bold(heading), columns(rows), ...nextSteps.map((step) => `  Next: ${step}`)].join("\n");
}
