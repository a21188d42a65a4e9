import { type Parameter, parsed } from "./parameters.ts";

/** A moment in the past, which the command gets as ISO 8601. */
export function whenOption(help: string): Parameter<string | undefined> {
  return parsed("WHEN", `${help}: a date, a time, yesterday, or a span such as 3d`, async (text, _context, label) => {
    const { parseWhen } = await import("./frame/when.ts");
    return parseWhen(text, label);
  });
}
