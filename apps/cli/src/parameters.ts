import { ContinuityError } from "@agent-continuity/core/errors";
import type { Context } from "./context.ts";

/** An argument or an option: how it is typed, and how what was typed becomes a `T`. */
export interface Parameter<T> {
  /** `rest` is everything after `--`. */
  kind: "argument" | "option" | "rest";
  /** How help shows the value. A flag has none. */
  placeholder?: string;
  help: string;
  required?: boolean;
  repeats?: boolean;
  choices?: readonly string[];
  /** `typed` has one entry for each time that the parameter was given, and `earlier` the values before it. */
  read(typed: string[], context: Context, label: string, earlier?: Record<string, unknown>): T | Promise<T>;
}

/** An option with one value, which `parse` turns into a `T`. */
export function parsed<T>(
  placeholder: string,
  help: string,
  parse: (text: string, context: Context, label: string) => T | Promise<T>,
): Parameter<T | undefined> {
  return {
    kind: "option",
    placeholder,
    help,
    read(typed, context, label) {
      const last = typed.at(-1);
      return last === undefined ? undefined : parse(last, context, label);
    },
  };
}

export function option(placeholder: string, help: string): Parameter<string | undefined> {
  return parsed(placeholder, help, (text) => text);
}

export function flag(help: string): Parameter<boolean> {
  return { kind: "option", help, read: (typed) => typed.length > 0 };
}

export function integer(placeholder: string, help: string): Parameter<number | undefined> {
  return parsed(placeholder, help, (typed, _context, label) => {
    // Packets write a position as `#34`.
    const text = placeholder === "POSITION" ? typed.replace(/^#/, "") : typed;
    if (/^-?\d{1,15}$/.test(text)) return Number(text);
    throw new ContinuityError("invalid_input", `${label} must be a whole number, not ${JSON.stringify(text)}.`);
  });
}

export function choice<const T extends string>(
  placeholder: string,
  help: string,
  choices: readonly T[],
): Parameter<T | undefined> {
  const parameter = parsed(placeholder, help, (text, _context, label) => {
    const chosen = choices.find((candidate) => candidate === text);
    if (chosen !== undefined) return chosen;
    throw new ContinuityError("invalid_input", `${label} cannot be ${JSON.stringify(text)}.`, {
      hint: `Choose from: ${choices.join(", ")}.`,
    });
  });
  return { ...parameter, choices };
}

/** An option that may be given any number of times; as an argument, all the remaining ones. */
export function repeated(placeholder: string, help: string): Parameter<string[]> {
  return { kind: "option", placeholder, help, repeats: true, read: (typed) => typed };
}

/** Everything after `--`, untouched. */
export function afterDashes(placeholder: string, help: string): Parameter<string[]> {
  return { ...repeated(placeholder, help), kind: "rest" };
}

export function required<T>(parameter: Parameter<T | undefined>): Parameter<T> {
  // The parser refuses a command line without it, so it is never read as undefined.
  return { ...parameter, required: true } as Parameter<T>;
}

/** The same value, given by its place instead of by name. */
export function optionalArgument<T>(parameter: Parameter<T>): Parameter<T> {
  return { ...parameter, kind: "argument" };
}

export function argument<T>(parameter: Parameter<T | undefined>): Parameter<T> {
  return optionalArgument(required(parameter));
}
