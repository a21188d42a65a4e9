import fc from "fast-check";
import { hookCommand, mcpCommand } from "./commands.ts";
import { hooksPart, jsonFile, serverPart } from "./json-file.ts";
import { valueAt } from "./json-text.ts";

const file = jsonFile(
  "f",
  "hooks and mcp",
  hooksPart("claude", ["Stop", "SessionEnd"], 5),
  serverPart("mcpServers", mcpCommand({ project: null })),
);
const ours = { type: "command", command: hookCommand("claude"), timeout: 5 };
const theirs = { type: "command", command: "say done" };
const plain = (text: string) => JSON.parse(JSON.stringify(valueAt(text, [])));

const space = fc.constantFrom("", " ", "\n", "\n\t", "\r\n  ", " // a, }\n", "\n  /* b ] */ ");

/** Containers as people type them: any spacing, comments anywhere, and perhaps a trailing comma. */
function container(open: string, close: string, members: fc.Arbitrary<string>[]): fc.Arbitrary<string> {
  const spaced = members.map((member) => fc.tuple(space, member, space).map((parts) => parts.join("")));
  return fc
    .tuple(fc.tuple(...spaced), fc.constantFrom("", ","), space)
    .map(([inside, comma, last]) => open + inside.join(",") + comma + last + close);
}

const named = (key: string, value: fc.Arbitrary<string>) => value.map((text) => `"${key}": ${text}`);
const hooks = container("{", "}", [
  named("Stop", container("[", "]", [fc.constant(JSON.stringify({ hooks: [theirs] }))])),
]);
const settings = fc
  .shuffledSubarray(
    [named("model", fc.constant('"a//b"')), named("hooks", hooks), named("mcpServers", fc.constant("{}"))],
    { minLength: 1 },
  )
  .chain((members) => container("{", "}", members));

test("whatever the layout, adding is done once and removing gives the same bytes back", () => {
  fc.assert(
    fc.property(settings, (text) => {
      const added = file.add(text);
      expect(plain(added).hooks.Stop).toEqual([...(plain(text).hooks?.Stop ?? []), { hooks: [ours] }]);
      expect(file.add(added)).toBe(added);
      expect(file.remove(added, file.emptySections!(text))).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("an addition follows the file's indentation and line ends", () => {
  const added = jsonFile("f", "mcp", serverPart("mcp", { a: 1 })).add('{\r\n\t"x": 1 // why\r\n}\r\n');
  expect(added).toBe(
    '{\r\n\t"x": 1, // why\r\n\t"mcp": {\r\n\t\t"agent-continuity": {\r\n\t\t\t"a": 1\r\n\t\t}\r\n\t}\r\n}\r\n',
  );
});

test("what the user added beside our part stays", () => {
  const text = `{"hooks": {"Stop": [{"hooks": [ // mine\n${JSON.stringify(ours)}, ${JSON.stringify(theirs)}]}]}}`;
  expect(plain(file.remove(text, []))).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] } });
});

test("a server of our name that is not ours is left alone", () => {
  const text = '{"mcpServers": {"agent-continuity": {"command": "other"}}}';
  expect(file.remove(file.add(text), [])).toBe(text);
});

test.each(['{"a": }', "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}', '{"hooks": null}', "{} {}"])(
  "%s is refused",
  (text) => {
    expect(() => file.add(text)).toThrow(SyntaxError);
  },
);
