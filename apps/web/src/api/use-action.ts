import { useState } from "preact/hooks";

export interface Action {
  isBusy: boolean;
  error?: Error;
  /** Does nothing while an earlier attempt is under way. */
  run: (work: () => Promise<unknown>) => void;
}

/** The state of something that the user asked for, such as a fork. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false });
  return {
    ...state,
    run(work) {
      if (state.isBusy) return;
      setState({ isBusy: true });
      work().then(
        () => setState({ isBusy: false }),
        (error: Error) => setState({ isBusy: false, error }),
      );
    },
  };
}
