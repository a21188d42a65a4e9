import fc from "fast-check";
import { readMessages } from "./server-events.ts";

test("messages come out whole, wherever the network cuts them", async () => {
  const texts = fc.array(fc.string({ unit: "grapheme" }).map((text) => JSON.stringify(`${text}\u2028\n`)));
  const property = fc.asyncProperty(texts, fc.integer({ min: 1, max: 40 }), async (sent, chunkBytes) => {
    const bytes = Buffer.from(sent.map((data, id) => `:\n\nid: ${id}\ndata: ${data}\n\n`).join(""));
    const body = new ReadableStream<Uint8Array>({
      start(controller) {
        for (let at = 0; at < bytes.length; at += chunkBytes) controller.enqueue(bytes.subarray(at, at + chunkBytes));
        controller.close();
      },
    });
    const received = [];
    for await (const messages of readMessages(body)) received.push(...messages);
    expect(received).toEqual(sent);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
