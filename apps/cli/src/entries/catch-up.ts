// Started by a hook, with its inbox as the one argument.
import { catchUp } from "@agent-continuity/capture/live/catch-up/catch-up";
import type { Inbox } from "@agent-continuity/capture/live/hook/inbox";

process.title = "agent-continuity catch-up";
// A request to a store that hangs must not keep the process alive.
void catchUp(JSON.parse(process.argv[2] ?? "") as Inbox).finally(() => process.exit());
