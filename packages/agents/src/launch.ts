/** How to start an agent with a first prompt. */
export interface Launch {
  args: string[];
  /** The prompt of a headless run. Null when it is among the arguments, and the agent has the terminal. */
  input: string | null;
}

export interface Launcher {
  /** `args` are the user's own, and decide whether the run is interactive. */
  launch(prompt: string, args: readonly string[]): Launch;
}

export function hasOption(args: readonly string[], ...names: string[]): boolean {
  return args.some((arg) => names.some((name) => arg === name || arg.startsWith(`${name}=`)));
}

/** Without `--`, an option that takes many values would swallow the prompt. */
export function withPromptLast(args: readonly string[], prompt: string): string[] {
  return args.length === 0 ? [prompt] : [...args, "--", prompt];
}
