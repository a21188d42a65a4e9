import { ContinuityError } from "@agent-continuity/core/errors";
import { explain, forThePage } from "./explain.ts";

test("advice keeps its sentences, but none that is about a command", () => {
  const hint = "Run: agent-continuity reopen sess_1";
  expect(explain(new ContinuityError("conflict", "Session sess_1 is archived.", { hint }))).toBe(
    "This session is archived.",
  );
  expect(explain(new ContinuityError("conflict", "It moved.", { hint: "Try again." }))).toBe("It moved. Try again.");
  expect(forThePage("Late records are on late-1; read them with `resume --branch`.")).toBe(
    "Late records are on late-1.",
  );
});
