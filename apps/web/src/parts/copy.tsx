import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Command } from "../text/command.tsx";
import { Icon } from "./icon.tsx";

const CONFIRM_MS = 2000;

export function CommandLine({ command }: { command: string }): VNode {
  const code = useRef<HTMLElement>(null);
  return (
    <div class="command">
      <code ref={code}>
        <Command text={command} />
      </code>
      <CopyButton source={code} label="Copy the command" />
    </div>
  );
}

export function CopyButton({ source, label }: { source: { current: HTMLElement | null }; label: string }): VNode {
  const [outcome, setOutcome] = useState<"Copied" | "Selected">();
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy(element: HTMLElement) {
    try {
      await navigator.clipboard.writeText(element.textContent);
      setOutcome("Copied");
    } catch {
      // A page on plain HTTP has no clipboard, so the user's own keys have to do it.
      getSelection()?.selectAllChildren(element);
      setOutcome("Selected");
    }
  }

  return (
    <button class="button small" title={label} onClick={() => source.current && void copy(source.current)}>
      <Icon name={outcome ? "check" : "copy"} />
      <span aria-live="polite">{outcome ?? "Copy"}</span>
    </button>
  );
}
