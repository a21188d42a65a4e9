import { abridgeReply } from "./abridge.ts";

const filler = (count: number) => "The total is then added up once more. ".repeat(count);

test("the end of one point is not joined to the start of another", () => {
  const reply = `1. The tax is wrong. ${filler(20)}\n2. The rounding is ${"very ".repeat(90)}wrong. ${filler(20)}Round last.`;
  expect(abridgeReply(reply, 500)).toMatch(/^1\. The tax is wrong\..*\n… .*Round last\.$/);
});

test("a short code block is kept whole or not at all", () => {
  const reply = Array.from({ length: 8 }, (_, index) => `${filler(3)}\n\`\`\`ts\nadd(${index});\n\`\`\`\n`).join("");
  for (let chars = 400; chars < 1000; chars += 37) {
    expect(abridgeReply(`${reply}That is all.`, chars).replace(/```ts\nadd\(\d\);\n```/g, "")).not.toMatch(/`|add\(/);
  }
});
