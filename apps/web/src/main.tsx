import { render } from "preact";
import { redeemLink } from "./api/link.ts";
import { ignoreRepeatedPresses } from "./api/use-action.ts";
import { App } from "./shell/app.tsx";
import { keepFocus } from "./shell/keep-focus.ts";
import { listenForShortcuts } from "./shell/shortcuts.ts";

await redeemLink();
// A new link, pasted into a tab that is already here, changes only the fragment.
addEventListener("hashchange", () => void redeemLink());
listenForShortcuts();
ignoreRepeatedPresses();
keepFocus();
render(<App />, document.body);
