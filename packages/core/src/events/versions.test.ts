import { currentVersion, upgradeBody, type Upgrades } from "./versions.ts";

const upgrades: Upgrades = {
  "message.user": [(body: any) => ({ text: body.content }), (body) => ({ ...body, status: "completed" })],
};

test("a body of any earlier version is read in today's shape", () => {
  expect(currentVersion("message.user", upgrades)).toBe(3);
  expect(upgradeBody("message.user", 1, { content: "hi" }, upgrades)).toEqual({ text: "hi", status: "completed" });
  expect(upgradeBody("message.user", 3, { text: "hi", status: "partial" }, upgrades)).toEqual({
    text: "hi",
    status: "partial",
  });
});

test("a body from a newer program is refused, not misread", () => {
  expect(() => upgradeBody("message.user", 4, {}, upgrades)).toThrow("newer than this program");
});
