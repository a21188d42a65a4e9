import type { Context } from "./context.ts";
import type { Parameter } from "./parameters.ts";

/** What a command gives back. The frame prints it as JSON, or for `--format text` as `text`. */
export interface Outcome {
  data: object;
  /** Without it, `data` is shown as labelled fields. */
  text?: () => string;
  exitCode?: number;
}

export type Parameters = Record<string, Parameter<unknown>>;
export type Values<P extends Parameters> = { [K in keyof P]: P[K] extends Parameter<infer T> ? T : never };

export interface Command<P extends Parameters = Parameters> {
  /** One line, without a full stop. */
  summary: string;
  details?: string;
  /** On a terminal it prints text unless asked for JSON. Not for what agents call, since they have terminals too. */
  forPeople?: boolean;
  /** Arguments in their order, and options. The key `dryRun` is the option `--dry-run`. */
  parameters: P;
  /** The fields of its JSON whose names do not say enough, with what each means. */
  resultFields?: Record<string, string>;
  /** Whole command lines. */
  examples: [string, ...string[]];
  /** A command that prints for itself returns nothing. */
  run(values: Values<P>, context: Context): Promise<Outcome | void>;
}

/** Commands by the words that users type, such as `admin rebuild`. Each is loaded only when it is needed. */
export type CommandList = Record<string, () => Promise<{ command: Command }>>;
export type Commands = ReadonlyMap<string, CommandList[string]>;

export function defineCommand<P extends Parameters>(command: Command<P>): Command {
  return command;
}
