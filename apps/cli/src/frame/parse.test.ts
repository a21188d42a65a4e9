import { isContinuityError } from "@agent-continuity/core/errors";
import fc from "fast-check";
import { defineCommand } from "../command.ts";
import { afterDashes, argument, flag, option, repeated, required } from "../parameters.ts";
import { assign, scan } from "./parse.ts";

const command = defineCommand({
  summary: "Try",
  parameters: {
    session: argument(option("SESS", "")),
    text: required(option("T", "")),
    nextAction: repeated("A", ""),
    noSwitch: flag(""),
    agentArguments: afterDashes("ARG", ""),
  },
  examples: [""],
  run: async () => {},
});

const parse = (...argv: string[]) => Object.fromEntries(assign(scan(argv, command), "try", command));

test("options, global ones too, go anywhere, and all after -- is left alone", () => {
  expect(
    parse("--pretty", "--next-action=a", "s", "--text", "t", "--next-action", "b", "--no-switch", "--", "--home", "--"),
  ).toEqual({
    pretty: [""],
    session: ["s"],
    text: ["t"],
    nextAction: ["a", "b"],
    noSwitch: [""],
    agentArguments: ["--home", "--"],
  });
});

test.each(["--local", "--help", "--", "- a list item", "-h", "", "a=b"])("the text %j is only text", (text) => {
  expect(parse("s", "--text", text)).toEqual({ session: ["s"], text: [text], agentArguments: [] });
});

test.each(["- Add codes\n- Re-run the tests", "-添加折扣码", "--no-switch is broken", "---\ntitle: a=b"])(
  "%j can be no option, so it is an argument",
  (text) => {
    expect(parse(text, "--text=- a b", "--", text)).toEqual({
      session: [text],
      text: ["- a b"],
      agentArguments: [text],
    });
  },
);

test.each([
  [["s", "--yolo"], "There is no option --yolo. An option for another program goes after --."],
  [["s", "--txet", "t"], "There is no option --txet. Did you mean --text?"],
  [["s", "--text"], "--text needs a value."],
  [["s", "--text", "t", "--no-switch=false"], "--no-switch takes no value."],
  [["s", "more", "--text", "t"], '"more" is one argument too many.'],
  [["--text", "t"], "SESS is missing."],
  [["s"], "--text T is missing."],
])("%j is refused", (argv, message) => {
  expect(() => parse(...argv)).toThrow(message);
});

test("any command line is either understood or refused as bad input", () => {
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom("--text", "--", "-", "--=", "--__proto__", "--constructor=1", "-hx"),
  );
  const outcome = (argv: string[]) => {
    try {
      return parse(...argv).text !== undefined;
    } catch (error) {
      return isContinuityError(error, "invalid_input");
    }
  };
  fc.assert(fc.property(fc.array(word), outcome), { seed: 1, numRuns: 500 });
});
