import { createRedactor } from "./redactor.ts";
import { noise, TOKENS } from "./testing/made-up.ts";
import { LOOK_ALIKES, SHAPES } from "./testing/tool-output.ts";

const redactor = createRedactor();
const amongLines = (text: string) => `first\n${text}\nlast`;

function streamed(text: string): string {
  const stream = redactor.stream();
  return Array.from(text, (character) => stream.write(character)).join("") + stream.end();
}

test.each(SHAPES)("%j loses %j and no more, also with CRLF, escaped as JSON, and in a stream", (template, secret) => {
  const asWindows = (text: string) => amongLines(text).replaceAll("\n", "\r\n");
  for (const wrap of [String, asWindows, (text: string) => JSON.stringify({ output: amongLines(text) })]) {
    const text = wrap(template.replace("§", () => secret));
    const redacted = redactor.text(text);
    expect(redacted.replace(/\[REDACTED:[a-z-]+\]/, "§")).toBe(wrap(template));
    expect(streamed(text)).toBe(redacted);
  }
});

test.each(LOOK_ALIKES)("%j stays", (text) => {
  expect(redactor.text(text)).toBe(text);
});

test("the secret that follows an AWS key's id goes with it", () => {
  expect(redactor.text(`ACCESSKEY\t${TOKENS["aws-key"]}\t2026-01-01\t${noise(40)}\tActive`)).toBe(
    "ACCESSKEY\t[REDACTED:aws-key]\t2026-01-01\t[REDACTED:secret]\tActive",
  );
});

test("a stream remembers the header of a long table, and every line of a block", () => {
  const rows = Array.from({ length: 400 }, (_, row) => `user${row},${noise(12, undefined, String(row))}`);
  const text = `name,password\n${rows.join("\n")}\n\nsecret: |\n  ${noise(30)}\n  ${noise(31)}\n`;
  expect(redactor.text(text).match(/REDACTED/g)).toHaveLength(402);
  expect(streamed(text)).toBe(redactor.text(text));
});
