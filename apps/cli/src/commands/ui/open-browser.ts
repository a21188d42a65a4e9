import { spawn } from "node:child_process";

/** Starts the user's browser without waiting for it, and says whether there was one to start. */
export function openBrowser(url: string, env: NodeJS.ProcessEnv): Promise<boolean> {
  const opener = env.BROWSER || systemOpener(env);
  if (!opener) return Promise.resolve(false);
  return new Promise((resolve) => {
    const child = spawn(opener, [url], { detached: true, stdio: "ignore" });
    child.once("spawn", () => resolve(true)).once("error", () => resolve(false));
    child.unref();
  });
}

function systemOpener(env: NodeJS.ProcessEnv): string | undefined {
  if (process.platform === "darwin") return "open";
  if (env.WSL_DISTRO_NAME) return "wslview";
  // Without a display, xdg-open would spend the link on a text browser that nobody sees.
  return env.DISPLAY || env.WAYLAND_DISPLAY ? "xdg-open" : undefined;
}
