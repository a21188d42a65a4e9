import fc from "fast-check";
import { ContentSplitter } from "./content-splitter.ts";

function split(json: string, chunkBytes: number) {
  const [splitter, bytes] = [new ContentSplitter(), Buffer.from(json)];
  const parts = [];
  for (let at = 0; at < bytes.length; at += chunkBytes) parts.push(splitter.split(bytes.subarray(at, at + chunkBytes)));
  return {
    rest: JSON.parse(Buffer.concat(parts.map(({ rest }) => rest)).toString()),
    content: Buffer.concat(parts.map(({ content }) => content)),
  };
}

test("the content and the rest come apart, however the JSON is spelt and cut", () => {
  const decoy = fc.oneof(fc.jsonValue(), fc.constantFrom("content_base64", { content_base64: "QQ==" }, '\\",:{'));
  const property = fc.property(
    fc.uint8Array({ size: "medium" }),
    decoy,
    decoy,
    fc.integer({ min: 1, max: 40 }),
    fc.boolean(),
    (bytes, before, after, chunkBytes, escapes) => {
      const digits = Buffer.from(bytes).toString("base64");
      const spelt = escapes ? digits.replaceAll("/", "\\/").replaceAll("+", "\\u002B") : digits;
      const around = (content: string) =>
        `{ "content_base64_": ${JSON.stringify(before)},\n "content_base64" : "${content}", "z":${JSON.stringify(after)}}`;
      expect(split(around(spelt), chunkBytes)).toEqual({ rest: JSON.parse(around("")), content: Buffer.from(bytes) });
    },
  );
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test.each(["QQ", "QQ==QQ==", "QUJD\\n", "QU*D", 'QUJD\\"', "QUJé"])("%s is not base64", (content) => {
  for (const chunkBytes of [1, 3, 100])
    expect(() => split(`{"content_base64":"${content}"}`, chunkBytes)).toThrow("not base64");
});
