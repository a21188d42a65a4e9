import { useRef, useState } from "preact/hooks";

export interface Action {
  isBusy: boolean;
  error?: Error;
  /** Does nothing while an earlier attempt is under way. `work` should end only once the page shows its result. */
  run: (work: () => Promise<unknown>) => void;
}

/** The state of something that the user asked for, such as a fork. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  const isRunning = useRef(false);
  return {
    ...state,
    run(work) {
      if (isRunning.current) return;
      isRunning.current = true;
      setState({ isBusy: true });
      const finish = (error?: Error) => {
        isRunning.current = false;
        setState({ isBusy: false, error });
      };
      work().then(() => finish(), finish);
    },
  };
}

/** After a quick answer, the second half of a double click would land on whatever has taken the button's place. */
export function ignoreRepeatedPresses(): void {
  const ignoreIf = (isRepeat: boolean, event: Event) => {
    if (!isRepeat || !(event.target instanceof Element) || !event.target.closest(".button")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", (event) => ignoreIf(event.detail > 1, event), { capture: true });
  addEventListener("keydown", (event) => ignoreIf(event.repeat && event.key === "Enter", event), { capture: true });
}
